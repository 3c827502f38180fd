import { seconds } from "../format.js";
import { Icon } from "../parts/icon.js";
import { type Player, usePlayer } from "../player.js";

export function Transport({ player, zoomBy }: { player: Player; zoomBy(factor: number): void }) {
  const playing = usePlayer(player, () => player.playing);
  const position = usePlayer(player, () => seconds(player.atMs));
  const problem = usePlayer(player, () => player.problem);
  return (
    <div class="transport">
      <button
        type="button"
        class="control primary"
        aria-label={playing ? "Pause" : "Play"}
        disabled={!!problem}
        onClick={() => player.toggle()}
      >
        <Icon name={playing ? "pause" : "play"} />
      </button>
      <span class="position">
        <b>{position}</b> <span class="muted">of {seconds(player.lengthMs)}</span>
      </span>
      {problem ? (
        <span class="note" role="status">
          {problem}
        </span>
      ) : (
        <span class="note keys">
          <kbd>Space</kbd> play <kbd>←</kbd>
          <kbd class="also">→</kbd> skip <kbd>J</kbd>
          <kbd class="also">K</kbd> next and previous event
        </span>
      )}
      <select aria-label="Speed" onChange={(event) => player.setRate(Number(event.currentTarget.value))}>
        {[1, 1.5, 2].map((rate) => (
          <option key={rate} value={rate}>
            {rate}×
          </option>
        ))}
      </select>
      <button type="button" class="control" aria-label="Zoom out" title="Zoom out (-)" onClick={() => zoomBy(0.5)}>
        <Icon name="minus" />
      </button>
      <button type="button" class="control" aria-label="Zoom in" title="Zoom in (+)" onClick={() => zoomBy(2)}>
        <Icon name="plus" />
      </button>
    </div>
  );
}
