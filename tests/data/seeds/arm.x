xof 0303txt 0032
AnimTicksPerSecond { 10; }
Material red { 1;0;0;1;; 8; 0;0;0;; 0;0;0;; }
Material hand { 0;0;1;0.5;; 8; 0;0;0;; 0;0;0;; TextureFilename { "wood.png"; } }
Frame root {
 Frame hand { FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,2,0,1;; } }
 Mesh arm {
  3; 0;0;1;, 0;2;1;, 2;0;1;;
  1; 3;0,1,2;;
  MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; }
  MeshMaterialList { 1; 1; 0;; { hand } }
  SkinWeights { "hand"; 1; 1; 1; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-2,0,1;; }
 }
}
AnimationSet reach { Animation { { hand } AnimationKey { 2; 2; 0;3;0,2,0;;, 20;3;0,2,4;;; } } }
