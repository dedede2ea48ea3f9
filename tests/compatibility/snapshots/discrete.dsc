belief network "Every discrete field"
node Cold {
  name : "\\kappa";
  type : discrete [ 2 ] = { "true", "false" };
  position : (240, 60);
}
node Flu_type {
  name : "Flu type";
  type : discrete [ 3 ] = { "A", "B", "none" };
  position : (640, 60);
}
node Fever {
  type : discrete [ 3 ] = { "high", "mild", "none" };
  position : (440, 220);
}
node Reading {
  type : discrete [ 2 ] = { "hot", "normal" };
  position : (440, 380);
}
node Absent {
  type : discrete [ 2 ] = { "true", "false" };
  position : (140, 220);
}
node Drug {
  type : discrete [ 2 ] = { "true", "false" };
  position : (440, 540);
}
node Empty {
  type : discrete [ 2 ] = { "true", "false" };
  position : (740, 540);
}
probability ( Cold ) {
  0.2, 0.8;
}
probability ( Flu_type ) {
  0.05, 0.05, 0.9;
}
probability ( Fever | Cold, Flu_type ) {
  (0, 0) : 0.7326999999999999, 0.21980000000000005, 0.0475;
  (0, 1) : 0.5545, 0.35050000000000003, 0.095;
  (0, 2) : 0.109, 0.41600000000000004, 0.475;
  (1, 0) : 0.703, 0.202, 0.095;
  (1, 1) : 0.505, 0.305, 0.19;
  (1, 2) : 0.01, 0.04, 0.95;
}
probability ( Reading | Fever ) {
  (0) : 0.99, 0.01;
  (1) : 0.6, 0.4;
  (2) : 0.02, 0.98;
}
probability ( Absent | Cold ) {
}
probability ( Drug | Reading ) {
  (0) : 0.9, 0.1;
  (1) : 0.1, 0.9;
}
probability ( Empty ) {
}
