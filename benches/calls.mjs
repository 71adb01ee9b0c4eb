// Prints the median microseconds of a call from Node, as JSON. `bindings.py` calls it.

import { access } from "node:fs/promises";

import { connect } from "android-ctl";

const calls = Number(process.argv[2]);
const device = await connect("virtual");
await device.launchApp("com.example.shop");

const measured = { battery: () => device.battery(), screen: () => device.screen(), thread: () => access("/") };
const medians = {};
for (const [name, call] of Object.entries(measured)) {
  const times = [];
  while (times.length < calls) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  medians[name] = times.sort((a, b) => a - b)[calls >> 1] * 1000;
}
console.log(JSON.stringify(medians));
