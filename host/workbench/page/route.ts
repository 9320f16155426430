// The address says what is open, so that a reload and the Back button do what one expects.
import { call, type Opened } from "./api";
import { attempt } from "./dialogs";
import { byId } from "./dom";
import { showHome } from "./home";
import { announce, begin, home, readHome, Session } from "./state";
import { endAll, sayWhenIdle } from "./status";

function remember(opened: Opened, tab?: string) {
  const next = new Session(opened.study);
  next.choose({ data: opened.data.tables ? opened.data : next.chosen.data, values: opened.values ?? next.chosen.values, tab: tab ?? next.chosen.tab });
  return `#${new URLSearchParams({ study: opened.study })}`;
}

export function openStudy(opened: Opened, tab?: string) {
  location.hash = remember(opened, tab);
}

async function follow() {
  const hash = location.hash;
  const asked = new URLSearchParams(hash.slice(1));
  const lesson = asked.has("lesson") ? await call("lesson", asked.get("lesson")!) : undefined;
  const study = lesson?.study ?? asked.get("study");
  await readHome();
  if (hash !== location.hash) return;
  endAll();
  sayWhenIdle("");
  byId("bench").hidden = byId("pin").hidden = !study;
  byId("home").hidden = byId("quit").hidden = Boolean(study);
  byId("resume").hidden = true;
  byId("title").textContent = lesson?.title ?? study;
  document.title = study ? `${byId("title").textContent} · simkern` : "simkern";
  if (!study) return showHome();
  begin(new Session(study, lesson));
  announce("opened");
}

async function followOrGoHome() {
  if (!(await attempt(follow))) location.hash = "";
}

export async function startRouting() {
  await readHome();
  // The study that the command named opens once, and then the home page can be reached.
  if (home.first && !location.hash && !sessionStorage.getItem(location.pathname)) history.replaceState(null, "", remember(home.first));
  sessionStorage.setItem(location.pathname, "seen");
  onhashchange = followOrGoHome;
  await followOrGoHome();
}
