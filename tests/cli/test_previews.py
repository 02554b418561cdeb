"""Animations and skeletons from `render`, read back as the GIF and PNG specifications say."""

import struct
import unittest
import zlib

from harness import DATA, SAMPLES, CliTest

BACKGROUND = (43, 48, 59)
WALK = [SAMPLES / "robot.glb", "--animation", "Walk", "--size", 48]
FIGURE = DATA / "seeds" / "figure.bvh"


def unfiltered(data, width):
    """Rows of rgb tuples, from PNG's filtered rgba."""
    above = [0] * (4 * width + 4)
    for start in range(0, len(data), 4 * width + 1):
        row = [0] * 4
        for i, value in enumerate(data[start + 1 : start + 1 + 4 * width]):
            a, b, c = row[i], above[i + 4], above[i]
            paeth = min((a, b, c), key=lambda x: abs(a + b - c - x))
            row.append((value + (0, a, b, (a + b) // 2, paeth)[data[start]]) & 255)
        above = row
        yield [tuple(row[i : i + 3]) for i in range(4, len(row), 4)]


def paint(frames, left, top, rows):
    """Adds a frame: the last one with `rows` over it, in which None is transparent."""
    frame = [list(row) for row in (frames[-1] if frames else rows)]
    for y, row in enumerate(rows):
        for x, pixel in enumerate(row):
            frame[top + y][left + x] = pixel or frame[top + y][left + x]
    frames.append(frame)


def read_png(data):
    frames, delays, at, numbers, stated = [], [], 8, [], 1
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        body = data[at + 8 : at + 8 + size]
        assert struct.unpack_from(">I", data, at + 8 + size)[0] == zlib.crc32(kind + body)
        at += size + 12
        if kind in (b"fcTL", b"fdAT"):
            numbers.append(int.from_bytes(body[:4], "big"))
            body = body[4:]
        if kind == b"IHDR":
            width, left, top = int.from_bytes(body[:4], "big"), 0, 0
        elif kind == b"acTL":
            stated = int.from_bytes(body[:4], "big")
        elif kind == b"fcTL":
            width, _, left, top, numerator, denominator = struct.unpack_from(">4I2H", body)
            delays.append(numerator / denominator)
        elif kind in (b"IDAT", b"fdAT"):
            paint(frames, left, top, list(unfiltered(zlib.decompress(body), width)))
    assert numbers == list(range(len(numbers))) and stated == len(frames)
    return frames, delays


def unpack_lzw(data):
    bits, table, last, out = int.from_bytes(data, "little"), [], b"", b""
    while True:
        width = min(max(len(table).bit_length(), 9), 12)
        code, bits = bits & (1 << width) - 1, bits >> width
        if code == 257:
            return out
        if code == 256:
            table, last = [bytes([i & 255]) for i in range(258)], b""
            continue
        word = table[code] if code < len(table) else last + last[:1]
        table += [last + word[:1]] * bool(last)
        out, last = out + word, word


def read_gif(data):
    assert data.startswith(b"GIF89a") and b"NETSCAPE2.0" in data
    colors = list(struct.iter_unpack("3B", data[13 : 13 + 768]))
    frames, delays, at = [], [], 13 + 768
    while data[at] != 0x3B:
        head = data[at : at + (2 if data[at] == 0x21 else 11)]
        body, at = b"", at + len(head)
        while data[at]:
            body, at = body + data[at + 1 : at + 1 + data[at]], at + 1 + data[at]
        at += 1
        if head == b"\x21\xf9":
            flags, delay, clear = struct.unpack("<BHB", body)
            delays.append(delay)
        elif head[0] == 0x2C:
            left, top, width = struct.unpack_from("<3H", head, 1)
            pixels = [None if flags & 1 and i == clear else colors[i] for i in unpack_lzw(body)]
            paint(frames, left, top, [pixels[i : i + width] for i in range(0, len(pixels), width)])
    return frames, delays


def is_bone(pixel):
    return pixel[0] > 200 and 140 < pixel[1] < 200 and pixel[2] < 90


class Previews(CliTest):
    def render(self, name, *arguments):
        self.messages = self.meshtool("render", *arguments, "-o", name).err
        return (read_gif if name.endswith("gif") else read_png)(self.read(name))

    def test_a_gif_shows_what_the_apng_does(self):
        arguments = [*WALK, "--fps", 8, "--frames", "0..5"]
        exact, delays = self.render("a.apng", *arguments)
        self.assertEqual(delays, [1 / 8] * 6)
        self.assertNotEqual(exact[0], exact[2])
        frames, delays = self.render("a.gif", *arguments)
        self.assertEqual(delays, [13, 12] * 3)
        for one, other in zip(frames, exact):
            self.assertEqual(one[0][0], BACKGROUND)
            pairs = zip(sum(one, []), sum(other, []))
            errors = [abs(a - b) for pixels in pairs for a, b in zip(*pixels)]
            self.assertLess(sum(errors) / len(errors), 1)

    def test_a_fast_gif_leaves_frames_out_and_keeps_its_speed(self):
        self.assertEqual(self.render("a.gif", *WALK, "--fps", 100, "--frames", "0..9")[1], [2] * 5)

    def test_all_frames_share_one_camera(self):
        # The hand is at z = -1 - 2t, so from +X the shape grows to the right, and its left stays.
        arguments = ["--animation", 0, "--time", "1,2", "--view", "90,30", "--mode", "submeshes"]
        frames, _ = self.render("a.apng", DATA / "seeds" / "arm.x", *arguments, "--size", 64)
        spans = []
        for frame in frames:
            lit = [x for row in frame for x, pixel in enumerate(row) if max(pixel) > 130]
            spans.append((min(lit), max(lit)))
        self.assertNear(spans, [(4, 4 + 28), (4, 4 + 56)], 3)

    def test_from_a_level_view_the_ground_is_a_line_under_the_model(self):
        self.write("a.obj", "v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n")
        (frame,), _ = self.render("a.apng", "a.obj", "--view", "0,0", "--size", 64)
        self.assertEqual([y for y, row in enumerate(frame) if row[1] != BACKGROUND], [59, 60])

    def test_the_skeleton_is_drawn_on_request_or_without_a_mesh(self):
        robot = [SAMPLES / "robot.glb", "--size", 240]
        counts = []
        for arguments in robot, [*robot, "--show-skeleton"], [FIGURE, "--size", 240]:
            (frame,), _ = self.render("a.png", *arguments)
            counts.append(sum(is_bone(pixel) for row in frame for pixel in row))
        self.assertGreater(counts[1], counts[0] + 100)
        self.assertGreater(counts[2], 100)

    def test_an_animation_plays_the_first_clip_by_default(self):
        frames, _ = self.render("a.gif", DATA / "seeds" / "arm.x", "--size", 16, "--fps", 5)
        self.assertEqual((len(frames), self.messages), (2 * 5 + 1, ""))

    def test_bytes_do_not_depend_on_threads(self):
        for name in "a.gif", "a.apng":
            files = set()
            for threads in 1, 3:
                self.meshtool("render", *WALK, "--show-skeleton", "--threads", threads, "-o", name)
                files.add(self.read(name))
            self.assertEqual(len(files), 1)

    def test_an_unlit_material_shows_its_own_colour_from_any_side(self):
        text = (DATA / "seeds" / "arm.dae").read_text().replace("phong", "constant")
        self.write("a.dae", text.replace('<texture texture="i" texcoord="T0"/>', ""))
        for view in "0,0", "40,20":
            (frame,), _ = self.render("a.png", "a.dae", "--view", view, "--size", 32)
            self.assertTrue(any((0, 0, 188) in row for row in frame))  # 0.5 in sRGB


unittest.main()
