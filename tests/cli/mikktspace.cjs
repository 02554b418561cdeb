// Reads rows of position, normal and texcoord, three to a triangle, and prints MikkTSpace's tangents.
const { readFileSync } = require('node:fs');
const { generateTangents } = require('mikktspace');

const rows = JSON.parse(readFileSync(0, 'utf8'));
const column = (first, end) => new Float32Array(rows.flatMap((row) => row.slice(first, end)));
console.log(JSON.stringify([...generateTangents(column(0, 3), column(3, 6), column(6, 8))]));
