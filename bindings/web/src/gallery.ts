// The dialog that lists the user's work and the bundled rule sets.

import { Playhead } from "../../../src/view/page/data.js";
import { Painter } from "../../../src/view/page/painter.js";
import { button, element, part, refill } from "./dom";
import { Engine } from "./engine";
import { EXAMPLES, projectOf } from "./examples";
import { type Project, request } from "./project";
import { board } from "./stage";
import { allWork, deleteWork, type Work } from "./storage";

const dialog = part("gallery", HTMLDialogElement);
const engine = new Engine();
/** The thumbnails that are not drawn yet. Each is drawn when it scrolls into view. */
const undrawn = new WeakMap<Element, Project>();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const project = undrawn.get(target);
    if (!isIntersecting || !project) continue;
    observer.unobserve(target);
    void drawThumbnail(target as HTMLCanvasElement, project);
  }
});

async function drawThumbnail(canvas: HTMLCanvasElement, project: Project): Promise<void> {
  const data = (await engine.ask(request(project, "map")))?.board;
  if (!data || !canvas.clientWidth) return;
  const [shown] = data.levels;
  const level = { ...shown, floors: shown.floors.map((floor) => ({ ...floor, name: null, rulers: null })) };
  const [width, height] = level.planSize;
  const size = Math.min(28, (canvas.clientWidth - 12) / width, (canvas.clientHeight - 12) / height);
  const camera = { size, left: (canvas.clientWidth - size * width) / 2, top: (canvas.clientHeight - size * height) / 2 };
  new Painter(canvas, data.art, new Playhead(level, level.timelines[level.first]), board.isDark).paint(camera, null);
}

function card(fragment: string, project: Project, title: string, about: string): HTMLElement {
  const thumbnail = element("canvas", "");
  undrawn.set(thumbnail, project);
  observer.observe(thumbnail);
  const link = element("a", "", thumbnail, element("strong", "", title), " ", element("span", "muted", about));
  link.href = `#${fragment}`;
  link.addEventListener("click", () => dialog.close());
  return element("li", "card", link);
}

function workCard({ id, project, time }: Work): HTMLElement {
  const edited = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const item = card(`work=${id}`, project, project.level.name, `${project.rules.name}, ${edited}`);
  const remove = () => {
    if (!confirm(`Delete ${project.level.name} of ${edited} from this browser?`)) return;
    deleteWork(id);
    listWork();
  };
  if (location.hash === `#work=${id}`) item.append(element("span", "corner chip", "Open"));
  else item.append(Object.assign(button("corner", remove, "Delete"), { ariaLabel: `Delete ${project.level.name} of ${edited}` }));
  return item;
}

function listWork(): void {
  const cards = allWork().map(workCard);
  part("work-section").hidden = !cards.length;
  refill(part("work"), cards);
}

export function openGallery(): void {
  engine.cancel();
  observer.disconnect();
  listWork();
  part("examples").replaceChildren(...EXAMPLES.map((one) => card(`example=${one.name}`, projectOf(one), one.title, one.about)));
  dialog.showModal();
}
