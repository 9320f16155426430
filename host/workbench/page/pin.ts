// A pinned result is kept as its settings, so that it can be made again after a reload.
import type { Settings } from "./api";
import { baseName, byId, say } from "./dom";
import { change, clampKey, on, session, type Result } from "./state";

/** The settings, with the text that each file has now, so that later edits leave them alone. */
export function frozen(settings: Settings): Settings {
  const texts = session.files.filter((file) => file.text !== undefined && !file.readOnly).map((file) => [file.name, file.text]);
  return { ...settings, drafts: { ...Object.fromEntries(texts), ...settings.drafts } };
}

function toggle() {
  const shown = session.shown;
  session.pinned = session.chosen.pin || !shown ? undefined : { ...shown, settings: frozen(shown.settings) };
  change({ pin: session.pinned?.settings });
}

function describe(key: string, value: string | undefined): string {
  const own = session.controls.find((control) => control.key === key);
  value ??= own?.value;
  if (key.startsWith(clampKey)) return `${key.slice(clampKey.length)} ${{ "-1": "free", "0": "off", "1": "on" }[value ?? "-1"] ?? value}`;
  return `${own?.title ?? own?.name ?? key} ${baseName(value || "as in the study")}`;
}

/** Names a result by how it differs from the other on the screen. */
export function captionOf(result: Result): string {
  const [pinned, now] = session.results.map((shown) => frozen(shown.settings));
  const keys = [...new Set([pinned, now].flatMap((settings) => Object.keys(settings.values)))];
  const words = keys.filter((key) => pinned.values[key] !== now.values[key]).map((key) => describe(key, result.settings.values[key]));
  if (result === session.shown && session.files.some(({ name }) => pinned.drafts[name] !== now.drafts[name])) words.push("edited");
  if (result === session.shown && JSON.stringify(pinned.data) !== JSON.stringify(now.data)) words.push("other data");
  return (result === session.shown ? "Now" : "Pinned") + (words.length > 0 ? `: ${words.join(", ")}` : "");
}

export function startPin() {
  const pin = byId("pin") as HTMLButtonElement;
  pin.onclick = toggle;
  on(["opened", "changed", "explored"], () => {
    say(pin, session.chosen.pin ? "Unpin" : "Pin result");
    pin.classList.toggle("on", Boolean(session.chosen.pin));
    pin.disabled = !session.chosen.pin && !session.shown;
  });
}
