// Starts the viewer, and connects the page's controls to it.
import { findModels, gatherFiles } from '../src/index.js';
import type { Shading } from '../src/webgpu/index.js';
import { isTaken } from './controls.js';
import { element, messageOf, say } from './panel.js';
import { Stage } from './stage.js';
import { Viewer } from './viewer.js';

const SHADINGS: readonly Shading[] = ['lit', 'phong', 'unlit', 'normals', 'uv', 'wireframe'];

type Offer = Parameters<typeof gatherFiles>[0];

/** Returns a function that opens the first model among some files, and lists the others. */
function connectModelList(viewer: Viewer): (offer: Offer) => Promise<void> {
  const list = element('models', HTMLSelectElement);
  return async (offer) => {
    const source = await gatherFiles(offer);
    // A lone file's content says what it is, whatever its name.
    const paths = source.size === 1 ? [...source.keys()] : findModels(source);
    if (paths.length === 0) {
      throw new Error('there is no model or archive among them');
    }
    list.replaceChildren(...paths.map((path) => new Option(path, path)));
    list.hidden = paths.length === 1;
    const open = (): Promise<void> => viewer.open(list.value, { source, path: list.value });
    list.onchange = open;
    await open();
  };
}

function connectFiles(viewer: Viewer): void {
  const openAmong = connectModelList(viewer);
  const take = (offer: Offer): void => {
    openAmong(offer).catch((error) => say('error', `Can't open those files: ${messageOf(error)}.`));
  };
  for (const id of ['files', 'folder']) {
    const input = element(id, HTMLInputElement);
    element(`open-${id}`, HTMLButtonElement).onclick = () => input.click();
    input.onchange = () => {
      take([...(input.files ?? [])]);
      input.value = ''; // so that the same files can be picked again
    };
  }
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add('dragging');
  };
  document.ondragleave = () => document.body.classList.remove('dragging');
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove('dragging');
    if (event.dataTransfer) {
      take(event.dataTransfer);
    }
  };
}

function connectView(viewer: Viewer): void {
  const list = element('shading', HTMLSelectElement);
  list.append(...SHADINGS.map((shading) => new Option(shading)));
  const choose = (index: number): void => {
    list.selectedIndex = index;
    viewer.stage.setShading(SHADINGS[index] ?? 'lit');
  };
  list.onchange = () => choose(list.selectedIndex);
  element('frame', HTMLButtonElement).onclick = () => viewer.stage.frame();
  document.addEventListener('keydown', (event) => {
    const key = isTaken(event) ? '' : event.key.toLowerCase();
    if (key === 'f') {
      viewer.stage.frame();
    } else if (key === ' ' && !(event.target instanceof HTMLButtonElement)) {
      element('play', HTMLButtonElement).click();
    } else if (key === 'm') {
      choose((list.selectedIndex + 1) % SHADINGS.length);
    } else if (SHADINGS[Number(key) - 1]) {
      choose(Number(key) - 1);
    }
  });
}

function giveUp(message: string): void {
  say('fatal', message);
  document.body.classList.add('stopped');
  document.querySelectorAll('button, select').forEach((control) => control.setAttribute('disabled', ''));
  // Or the browser would leave the page to show what is dropped.
  document.ondragover = document.ondrop = (event) => event.preventDefault();
}

try {
  const viewer = new Viewer(await Stage.open(element('canvas', HTMLCanvasElement)));
  const { device } = viewer.stage.renderer;
  void device.lost.then(({ message }) => giveUp(`The graphics device was lost. Reload the page to go on. ${message}`));
  device.onuncapturederror = ({ error }) => say('error', `Can't draw: ${error.message}`);
  connectFiles(viewer);
  connectView(viewer);
  void viewer.open('plinth.obj', { source: new URL('sample/plinth.obj', location.href).href });
} catch (error) {
  giveUp(messageOf(error));
}
