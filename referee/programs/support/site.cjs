// The globals that the site gives JavaScript bots, and that plain Node lacks.
"use strict";
const fs = require("fs");
const { format } = require("util");

const chunk = Buffer.alloc(65536);
let unread = Buffer.alloc(0);

// Node makes a pipe non-blocking once its stream is touched.
function patiently(action) {
  for (;;) {
    try {
      return action();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function writeLine(fd, values) {
  let bytes = Buffer.from(format(...values) + "\n");
  while (bytes.length) bytes = bytes.subarray(patiently(() => fs.writeSync(fd, bytes)));
}

globalThis.readline = () => {
  let end;
  while ((end = unread.indexOf(10)) < 0) {
    const size = patiently(() => fs.readSync(0, chunk));
    if (size === 0) process.exit(0);
    unread = Buffer.concat([unread, chunk.subarray(0, size)]);
  }
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return line;
};

// A bot's loop never yields, so Node's own streams would keep back what a full pipe refuses.
globalThis.print = console.log = (...values) => writeLine(1, values);
globalThis.printErr = console.error = console.warn = (...values) => writeLine(2, values);
