// Another library's widget, such as a bqplot figure, in the place of a picture.

import { useEffect, useRef, useState } from "preact/hooks";
import { useView } from "./context.js";

const MISSING = "This figure’s library did not load here. RegressionPlot needs no other library.";

/** @param {{summary: string}} props */
export function Guest({ summary }) {
  const { link, stage, view } = useView();
  const room = useRef(/** @type {any} */ (null));
  const [missing, setMissing] = useState(false);
  const earlier = link.screen.stages.slice(0, stage).flatMap(({ scenes }) => scenes).length;
  const reference = link.model.get("guests")[earlier + view];
  useEffect(() => {
    const shown = (async () => {
      const manager = link.model.widget_manager;
      const guest = await manager.create_view(
        await manager.get_model(reference.replace("IPY_MODEL_", "")),
      );
      room.current?.append(guest.el);
      guest.trigger("displayed");
      return guest;
    })().catch(() => setMissing(true));
    return () => shown.then((guest) => guest?.remove());
  }, [reference]);
  return (
    <div class="fw-chart">
      {missing && <p class="fw-error">{MISSING}</p>}
      <div ref={room} class="fw-guest" role="img" aria-label={summary} />
    </div>
  );
}
