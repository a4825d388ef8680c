// Prints the CPU seconds that rot.js takes for one 24×80 map of the kind named, at its best heat.
const ROT = require("rot-js");

const [COLS, ROWS, HEATS, MAPS] = [80, 24, 10, 40];
const cells = new Uint8Array(ROWS * COLS);
const store = (x, y, value) => {
  cells[y * COLS + x] = value;
};

const makers = {
  Rogue: () => new ROT.Map.Rogue(COLS, ROWS).create(store),
  Digger: () => new ROT.Map.Digger(COLS, ROWS).create(store),
  Cellular: () => {
    const cave = new ROT.Map.Cellular(COLS, ROWS).randomize(0.5);
    for (let round = 0; round < 4; round++) cave.create();
    cave.connect(store, 1);
  },
  EllerMaze: () => new ROT.Map.EllerMaze(COLS, ROWS).create(store),
};

// Its Rogue logs each room that it fails to connect.
console.log = () => {};

const make = makers[process.argv[2]];
let best = Infinity;
for (let heat = 0; heat < HEATS; heat++) {
  const began = process.cpuUsage();
  for (let seed = 1; seed <= MAPS; seed++) {
    ROT.RNG.setSeed(seed);
    make();
  }
  const { user, system } = process.cpuUsage(began);
  best = Math.min(best, (user + system) / MAPS / 1e6);
}
process.stdout.write(String(best));
