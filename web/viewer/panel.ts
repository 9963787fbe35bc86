// The words on the page. Everything goes in as text, since models choose their own names.
import type { Scene, Topology, Warning } from '../src/index.js';

export function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page lacks #${id}`);
  }
  return found;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows the text, or with none hides its place. */
export function say(place: 'status' | 'error' | 'fatal', text = ''): void {
  const notice = element(place, HTMLElement);
  notice.textContent = text;
  notice.hidden = text === '';
}

function make(tag: string, ...children: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const MOST_LISTED = 200;

function fillList<T>(id: string, items: readonly T[], describe: (item: T) => (string | Node)[]): void {
  const rows = items.slice(0, MOST_LISTED).map((item) => make('li', ...describe(item)));
  const rest = items.length > MOST_LISTED ? [make('li', `and ${items.length - MOST_LISTED} more`)] : [];
  element(id, HTMLElement).replaceChildren(...rows, ...rest);
}

function describeWarning({ code, message, file, line, count }: Warning): (string | Node)[] {
  const place = line > 0 ? `${file}:${line}: ` : '';
  return [make('code', code), place + message + (count > 1 ? ` (${count} times)` : '')];
}

function counts(scene: Scene): [string, number][] {
  const drawn = (topology: Topology, corners: number): number =>
    scene.draws
      .filter((draw) => draw.topology === topology)
      .reduce((sum, draw) => sum + (draw.indexCount || draw.vertexCount) / corners, 0);
  const rare: [string, number][] = [['Lines', drawn('lines', 2)], ['Points', drawn('points', 1)]];
  return [
    ['Triangles', drawn('triangles', 3)],
    ...rare.filter(([, count]) => count > 0),
    ['Vertices', scene.buffers.reduce((sum, buffers) => sum + buffers.vertexCount, 0)],
    ['Draws', scene.draws.length],
    ['Nodes', scene.nodes.length],
    ['Materials', scene.materials.length],
    ['Images', scene.images.length],
  ];
}

/** Offers an archive's models, if it has several. */
export function showMembers({ member, members }: Scene, choose: (member: string) => void): void {
  const list = element('members', HTMLSelectElement);
  list.replaceChildren(...members.map((path) => new Option(path, path, false, path === member)));
  list.hidden = members.length < 2;
  list.onchange = () => choose(list.value);
}

export interface Facts {
  name: string;
  scene: Scene;
  warnings: readonly Warning[];
  /** In milliseconds. */
  loadTime: number;
  uploadTime: number;
}

export function showFacts({ name, scene, warnings, loadTime, uploadTime }: Facts): void {
  const number = (value: number): string => Math.round(value).toLocaleString('en');
  const rows = [
    ...counts(scene).map(([label, count]) => [label, number(count)] as const),
    ['Load', `${number(loadTime)} ms`] as const,
    ['Upload', `${number(uploadTime)} ms`] as const,
  ];
  document.title = `${name} – plinth`;
  element('name', HTMLElement).textContent = name;
  element('counts', HTMLElement).replaceChildren(
    ...rows.flatMap(([label, value]) => [make('dt', label), make('dd', value)]),
  );
  element('warning-count', HTMLElement).textContent =
    `${warnings.length || 'No'} warning${warnings.length === 1 ? '' : 's'}`;
  fillList('warning-list', warnings, describeWarning);
  fillList('material-list', scene.materials, (material) => [material.name || '(no name)']);
  element('facts', HTMLElement).hidden = false;
}
