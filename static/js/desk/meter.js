// The annotator's own count, active time and progress.

export class Meter {
  constructor({ answered, total, seconds, longestItem }) {
    Object.assign(this, { answered, total, seconds, longestItem });
  }

  count({ revision, seconds = 0 }) {
    if (revision === 0) this.answered += 1;
    this.seconds += Math.min(seconds, this.longestItem);
  }

  show(isFinished) {
    const [minutes, seconds] = [Math.floor(this.seconds / 60), Math.floor(this.seconds % 60)];
    document.getElementById("count").textContent = this.answered;
    document.getElementById("time").textContent = `${minutes}:${String(seconds).padStart(2, "0")}`;
    const total = isFinished ? this.answered : Math.max(this.total, this.answered + 1);
    document.getElementById("progress").value = this.answered / (total || 1);
  }
}
