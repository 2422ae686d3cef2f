// Native labelled inputs, as kit/fields.py describes them.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useView } from "./context.js";
import { Slider } from "./slider.jsx";

/** @typedef {import("./scene").Field} Field */
/** @typedef {{field: Field, typed?: boolean, bare?: boolean}} Props `bare` leaves out the label. */

// Jupyter's server drops a connection at 10 MB a message, and base 64 adds a third.
const LARGEST_FILE = 7_000_000;

/**
 * Sends a chosen or dropped file to a field's action.
 * @param {File} file
 * @param {(entered: object) => void} send
 * @param {(problem: string) => void} refuse
 */
export function sendFile(file, send, refuse) {
  if (file.size > LARGEST_FILE) {
    return refuse(`${file.name} is over 7 MB, the most that can be opened here.`);
  }
  const reader = new FileReader();
  reader.onload = () =>
    send({
      name: file.name,
      content: String(reader.result).split("base64,")[1] ?? "",
    });
  reader.onerror = () => refuse(`${file.name} could not be read.`);
  reader.readAsDataURL(file);
}

/**
 * A box that sends its text on Enter or on leaving it. It is plain text, since a browser's own
 * number box would drop the comma from 0,5.
 * @param {{field: Field, label: string}} props
 */
function Box({ field, label }) {
  const { link, target, act } = useView();
  const draft = useRef(/** @type {string | undefined} */ (undefined));
  const commit = () => {
    const value = draft.current;
    draft.current = undefined;
    if (value !== undefined) act(field.action, { value });
  };
  const value = draft.current ?? link.unshown(target(field.action))?.value ?? field.value;
  return (
    <input
      type="text"
      class={field.words ? undefined : "fw-number"}
      style={field.words ? undefined : { "--fw-digits": String(field.value).length }}
      autocomplete="off"
      spellcheck={false}
      aria-label={label}
      value={value}
      onInput={(event) => (draft.current = event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit();
        // Half-typed text is the box's own to undo.
        else if (draft.current !== undefined && event.key === "z") event.stopPropagation();
      }}
    />
  );
}

/** @param {Props} props */
function Button({ field }) {
  const { act } = useView();
  const { enabled = true, repeats, remark, label } = field;
  return (
    // Unlike `disabled`, aria-disabled lets the button keep the keyboard's focus.
    <button
      type="button"
      aria-label={remark && label}
      aria-disabled={!enabled || undefined}
      onClick={(event) => enabled && (repeats || event.detail < 2) && act(field.action)}
    >
      {remark ?? label}
    </button>
  );
}

/** @param {Props} props */
function Check({ field, bare }) {
  const { link, target, act } = useView();
  return (
    <label class="fw-check">
      <input
        type="checkbox"
        aria-label={field.label}
        checked={link.unshown(target(field.action))?.value ?? field.value}
        onChange={(event) => act(field.action, { value: event.currentTarget.checked })}
      />
      {!bare && field.label}
    </label>
  );
}

/** @param {Props} props */
function Select({ field, bare }) {
  const { link, target, act } = useView();
  const { options = [] } = field;
  const chosen = link.unshown(target(field.action))?.value ?? field.value;
  const index = options.findIndex(([id]) => id === chosen);
  return (
    <label class="fw-labelled">
      {!bare && <span>{field.label}</span>}
      <select
        value={index}
        aria-label={field.label}
        onChange={(event) =>
          act(field.action, {
            value: options[Number(event.currentTarget.value)][0],
          })
        }
      >
        {index < 0 && (
          <option key="none" value={-1} disabled>
            {field.remark ?? "Choose…"}
          </option>
        )}
        {options.map(([, name], at) => (
          <option key={at} value={at}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** @param {Props} props */
function Radios({ field }) {
  const { link, target, act } = useView();
  // Each widget has its own copy of Preact, so a counter would repeat on a page.
  const [name] = useState(() => `fw-${Math.random()}`);
  const chosen = link.unshown(target(field.action))?.value ?? field.value;
  return (
    <div class="fw-radios" role="radiogroup" aria-label={field.label}>
      {field.options?.map(([value, words]) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={value === chosen}
            onChange={() => act(field.action, { value })}
          />
          {words}
        </label>
      ))}
    </div>
  );
}

/** @param {Props} props */
function Area({ field }) {
  const { act } = useView();
  const [value, setValue] = useState("");
  return (
    <details>
      <summary>{field.label}</summary>
      <textarea
        rows={3}
        aria-label={field.label}
        value={value}
        onInput={(event) => setValue(event.currentTarget.value)}
      />
      <button type="button" onClick={(event) => event.detail < 2 && act(field.action, { value })}>
        {field.remark}
      </button>
    </details>
  );
}

/** @param {Props} props */
function FileButton({ field }) {
  const { act, refuse } = useView();
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const onChange = (/** @type {any} */ { currentTarget: chooser }) => {
    if (chooser.files[0])
      sendFile(chooser.files[0], (entered) => act(field.action, entered), refuse);
    chooser.value = "";
  };
  return (
    <>
      <button type="button" class="fw-chooser" onClick={() => input.current?.click()}>
        {field.label}
      </button>
      <input ref={input} type="file" hidden aria-label={field.label} onChange={onChange} />
    </>
  );
}

/** @param {Props} props */
function Grid({ field }) {
  const { act } = useView();
  const onPaste = (/** @type {any} */ event) => {
    const value = event.clipboardData?.getData("text") ?? "";
    const cell = event.target.closest("td");
    // One cell's worth goes into the box as usual.
    if (!field.action || !cell || !/[\t\n]/.test(value.trim())) return;
    event.preventDefault();
    act(field.action, {
      value,
      row: cell.parentNode.sectionRowIndex,
      column: cell.cellIndex,
    });
  };
  return (
    <div class="fw-grid-field">
      <table aria-label={field.label} onPaste={onPaste}>
        <thead>
          <tr>{field.headings?.map((words) => (words ? <th scope="col">{words}</th> : <td />))}</tr>
        </thead>
        <tbody>
          {field.rows?.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>
                  <Input field={cell} bare />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** @param {Props} props */
function Note({ field: { label, pressing } }) {
  const note = useRef(/** @type {any} */ (null));
  useLayoutEffect(() => {
    const list = pressing && note.current.closest(".fw-fields");
    if (list) list.scrollTop = Math.min(list.scrollTop, note.current.offsetTop - list.offsetTop);
  }, [label]);
  return (
    <p
      ref={note}
      class={pressing ? "fw-pressing" : "fw-note"}
      role={pressing ? "alert" : undefined}
    >
      {label}
    </p>
  );
}

/** @type {Record<Field["kind"], (props: Props) => any>} */
const KINDS = {
  button: Button,
  check: Check,
  radios: Radios,
  select: Select,
  area: Area,
  file: FileButton,
  grid: Grid,
  note: Note,
  box: ({ field, bare }) => (
    <label class="fw-labelled">
      {!bare && <span>{field.label}</span>}
      <Box field={field} label={field.label} />
    </label>
  ),
  slider: ({ field, typed }) => (
    <Slider field={field}>{typed && <Box field={field} label={`${field.label}, typed`} />}</Slider>
  ),
};

/** @param {Props} props */
function Input(props) {
  const Kind = KINDS[props.field.kind];
  return <Kind {...props} />;
}

/** @param {{fields: Field[] | undefined, typed?: boolean}} props `typed` adds the sliders' boxes. */
export const Inputs = ({ fields = [], typed }) =>
  fields.map((field, index) => {
    const { action, label, kind } = field;
    const key = `${kind} ${action?.do} ${action?.arguments.name ?? (kind === "note" ? index : label)}`;
    return <Input key={key} field={field} typed={typed} />;
  });
