// Plays the user's recording from a chosen place. The file stays on their machine.

// Speech may end this long before its recording does, in seconds or as a share of its length, whichever is more.
const LONGEST_OUTRO_SECONDS = 60;
const LONGEST_OUTRO_SHARE = 0.03;

class Player {
  // `say` shows a short message.
  constructor(times, say) {
    this.times = times;
    this.video = byId("player");
    byId("media").addEventListener("change", ({ target }) => {
      if (!target.files.length) return;
      this.open(target.files[0]);
      say("Click a sentence, the contents or the curve to play from there.");
    });
    byId("close-player").addEventListener("click", () => {
      this.close();
      byId("media").focus({ preventScroll: true });
    });
    this.video.addEventListener("durationchange", () => setText(byId("wrong-length"), this.lengthWarning()));
    this.video.addEventListener("error", () => say("This browser cannot play that file. Try MP3, M4A, MP4 or WebM."));
  }

  // Say so if the recording cannot be the one that was transcribed. Not every transcript has an exact end.
  lengthWarning() {
    const { duration } = this.video;
    const [lastStart, end] = this.times.slice(-2);
    const outro = Math.max(LONGEST_OUTRO_SECONDS, LONGEST_OUTRO_SHARE * end);
    if (!Number.isFinite(duration) || (duration >= lastStart && duration <= end + outro)) return "";
    const lengths = `This recording lasts ${formatTime(duration)}, but the transcript ends at ${formatTime(end)}.`;
    return `${lengths} If it is another file or another edit, the times will not match.`;
  }

  open(file) {
    setText(byId("wrong-length"), "");
    URL.revokeObjectURL(this.video.src);
    this.video.src = URL.createObjectURL(file);
    this.video.classList.toggle("audio", !file.type.startsWith("video"));
    byId("playing").hidden = false;
  }

  close() {
    this.video.pause();
    URL.revokeObjectURL(this.video.src);
    this.video.removeAttribute("src");
    this.video.load();
    byId("playing").hidden = true;
    byId("media").value = ""; // otherwise choosing the same file again would not count as a change
  }

  // Return whether there is a recording to play.
  playFrom(sentence) {
    if (!this.video.src) return false;
    this.video.currentTime = this.times[sentence];
    this.video.play().catch(() => {}); // a file that cannot be played is reported by the error event
    return true;
  }
}
