// Starts a page. <html data-state> goes from "picture" to "live", or to "failed".

import { openLibraries } from "page/libraries.js";
import { Manager } from "page/manager.js";
import { parcel } from "page/parcels.js";
import { Python } from "page/python.js";
import { Scene } from "page/scene.js";

const HEAD_START_MS = 200;

const status = document.querySelector(".page-status");

/** @param {string} text @param {"quiet" | "problem"} tone */
function say(text, tone = "quiet") {
  status.textContent = text;
  status.dataset.tone = tone;
}

function reach(state) {
  document.documentElement.dataset.state = state;
  performance.mark(state);
}

function stop(error) {
  console.error(error);
  reach("failed");
  const cause = `Python could not run: ${error.message}`;
  say(`The widgets here are a still picture. ${cause}. Reload the page to try again.`, "problem");
}

function followTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => (document.documentElement.dataset.fwTheme = dark.matches ? "dark" : "light");
  dark.addEventListener("change", apply);
  apply();
}

/** Note that a cell's output is now as fresh as the reader's last click. */
function noteRun(cell) {
  const note = document.querySelector(`[data-run="${cell}"]`).nextElementSibling;
  note.textContent = `Ran at ${new Date().toLocaleTimeString()}, with your changes until then.`;
}

async function drawPicture(python) {
  const { snapshot, frontEnds } = await parcel("picture").json();
  const library = await openLibraries(frontEnds);
  const scene = new Scene(new Manager(library, python.sendToWidget.bind(python)));
  await scene.draw(snapshot);
  reach("picture");
  return scene;
}

async function start() {
  followTheme();
  if (!document.querySelector("[data-cell]")) return reach("live");
  say("Starting the widgets… Go ahead: they will catch up.");
  const python = new Python();
  for (const button of document.querySelectorAll("[data-run]")) {
    button.addEventListener("click", () => python.runCell(button.dataset.run));
  }

  const slow = () => say("Python is still loading. The connection may be slow or blocked.");
  let starting;
  // A worker cannot launch while this thread is drawing, so it gets a short head start.
  await new Promise((underWay) => {
    starting = python.start({ underWay, slow, crashed: stop });
    starting.catch(underWay); // reported below, once the picture is up
    setTimeout(underWay, HEAD_START_MS);
  });
  const scene = await drawPicture(python);
  const snapshot = await starting;
  if (snapshot.failure) {
    throw new Error(`cell ${snapshot.failure.cell} failed with ${snapshot.failure.cause}`);
  }
  const survived = await scene.takeOver(snapshot);
  say("");

  async function receive(messages) {
    const error = messages.find(({ type }) => type === "error");
    if (error) say(`That did not work. ${error.text}`, "problem");
    else if (status.textContent) say("");
    await scene.apply(messages);
    for (const { type, cell } of messages) if (type === "outputs") noteRun(cell);
  }
  await python.connect(receive, ({ type, id }) => type === "run" || survived(id));
  reach("live");
}

start().catch(stop);
