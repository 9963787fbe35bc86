// The controls for clips and variants. Each shows only for a model that has some.
import { element } from './panel.js';
import type { Player } from './player.js';

/** The first choice, `none`, stands for null. */
function offer<T extends { index: number; name: string }>(
  id: string,
  none: string,
  items: readonly T[],
  chosen: T | null,
  choose: (item: T | null) => void,
): void {
  const list = element(id, HTMLSelectElement);
  list.replaceChildren(new Option(none), ...items.map(({ index, name }) => new Option(name || `No. ${index + 1}`)));
  list.selectedIndex = chosen ? chosen.index + 1 : 0;
  list.hidden = items.length === 0;
  list.onchange = () => choose(items[list.selectedIndex - 1] ?? null);
}

export function showPlayback(player: Player, redraw: () => void): void {
  const { animations, variants, variant } = player.pose.scene;
  const button = element('play', HTMLButtonElement);
  const refresh = (): void => {
    button.textContent = player.isPlaying ? 'Pause' : 'Play';
    button.hidden = !player.clip?.duration;
    redraw();
  };
  button.onclick = () => {
    player.togglePause();
    refresh();
  };
  offer('clips', 'At rest', animations, player.clip, (clip) => {
    player.choose(clip);
    refresh();
  });
  offer('variants', 'Default materials', variants, variant, (chosen) => {
    player.pose.setVariant(chosen);
    refresh();
  });
  refresh();
}
