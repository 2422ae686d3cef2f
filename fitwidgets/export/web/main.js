// Starts a page: draws its saved widgets, held, and hands them to Python once that is up.

import { Display, modelsOf } from "./display.js";
import { fitFrame, followTheme, keepPlace } from "./host.js";
import { LabManager } from "./lab_manager.js";
import { openLibraries } from "./libraries.js";
import { Manager } from "./manager.js";
import { chooseModuleForm } from "./modules.js";
import { packedParcel, parcel } from "./parcels.js";
import { Python } from "./python.js";
import { Cause, blockedByPolicy, explainFailure, hold, isSaying, reach, say } from "./status.js";
import { connectStorage, storedTexts } from "./storage.js";

const HEAD_START_MS = 200;
const SLOW_AFTER_MS = 30_000;

/** Keep each rerun cell's label true: a run makes it current, and any change may end that. */
function labelPrinted(messages) {
  const label = (button, text) => (button.nextElementSibling.textContent = text);
  for (const { type, data, cell } of messages) {
    if (data?.method === "update") {
      for (const button of document.querySelectorAll("[data-run][data-ran]")) {
        label(button, "Printed before your latest change.");
        delete button.dataset.ran;
      }
    } else if (type === "outputs") {
      const button = document.querySelector(`[data-run="${cell}"]`);
      label(button, `Ran at ${new Date().toLocaleTimeString()}.`);
      button.dataset.ran = "";
    }
  }
}

async function drawPicture(send) {
  const { snapshot, frontEnds, plain } = await parcel("picture").json();
  const loadable = await chooseModuleForm(modelsOf(snapshot), plain);
  const manager = Object.keys(frontEnds).length
    ? new Manager(await openLibraries(frontEnds).catch(refusedEval), send)
    : new LabManager(send);
  const display = new Display(manager, loadable);
  await display.draw(snapshot);
  document.documentElement.dataset.drawn = "";
  // bqplot sizes itself only when the window does.
  addEventListener("toggle", () => dispatchEvent(new Event("resize")), true);
  return display;
}

function refusedEval(error) {
  throw error instanceof EvalError ? blockedByPolicy() : error;
}

async function start(backToPlace) {
  hold(true);
  const python = new Python();
  const store = connectStorage((news) => python.post({ type: "stored", ...news }));
  for (const button of document.querySelectorAll("[data-run]")) {
    button.onclick = () => python.post({ type: "run", cell: button.dataset.run });
  }

  say("Starting the widgets…");
  const slow = "Python is still loading. The connection may be slow or blocked.";
  const slowTimer = setTimeout(() => say(slow, "problem", true), SLOW_AFTER_MS);
  let starting;
  // A worker cannot launch while this thread is drawing, so it gets a short head start.
  await new Promise((underWay) => {
    starting = python.start(storedTexts(location.href, "work"), underWay);
    // A failure is reported below, once the picture is up.
    starting.catch(underWay).finally(() => clearTimeout(slowTimer));
    setTimeout(underWay, HEAD_START_MS);
  });
  const display = await drawPicture((id, data, buffers, answered) => {
    labelPrinted([{ data }]);
    python.sendToWidget(id, data, buffers, answered);
  });
  reach("picture");
  backToPlace();
  fitFrame();

  const snapshot = await starting;
  if (snapshot.failure) {
    throw new Cause(`cell ${snapshot.failure.cell} failed with ${snapshot.failure.cause}`);
  }
  await display.takeOver(snapshot, () => python.forgetWidgetMessages());
  say("");
  reach("live");
  backToPlace();
  const crash = await python.connect(async (messages) => {
    const error = messages.find(({ type }) => type === "error");
    if (error) say(`That did not work. ${error.text}`, "problem");
    else if (isSaying() && messages.some(({ data }) => data?.method === "update")) say("");
    messages.filter(({ type }) => type === "store").forEach(store);
    await display.apply(messages);
    labelPrinted(messages);
  });
  // A handle may have run ahead of the last numbers that Python gave.
  display.redraw();
  throw new Cause(`Python stopped (${crash.message})`);
}

followTheme();
const returnToPlace = keepPlace();
const fail = (error) => {
  if (!("drawn" in document.documentElement.dataset)) {
    delete document.documentElement.dataset.scripts; // back to the stills
    returnToPlace();
    fitFrame();
  }
  explainFailure(error);
};
if (!document.querySelector("[data-cell]")) {
  reach("live");
  returnToPlace();
  fitFrame();
} else if (!packedParcel("program")) {
  // The exporter is taking the stills.
  drawPicture(() => {}).then(() => reach("live"), fail);
} else if (!isSaying()) {
  start(returnToPlace).catch(fail);
}
