// Keeps the screen on. Plain HTTP has no Wake Lock, but a browser stays awake for a video that is not muted, has a
// sound track and does not loop. awake.mp4 is a black square with silence:
//
//   ffmpeg -f lavfi -i color=black:s=16x16:r=1 -f lavfi -i anullsrc=r=8000:cl=mono -t 10 -c:v libx264 -c:a aac \
//     -profile:v baseline -bsf:v filter_units=remove_types=6 -fflags +bitexact -movflags +faststart awake.mp4
import { element } from '../../common/web/dom.js';
import { download } from '../../common/web/download.js';

const REWIND_AT_S = 5;

const ignoreRefusal = () => {}; // the next tap asks again

function byWakeLock() {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  return () => {
    if (!lock || lock.released) navigator.wakeLock.request().then((granted) => (lock = granted), ignoreRefusal);
  };
}

function byVideo() {
  const video = element('video', { playsinline: '', disableremoteplayback: '' });
  video.ontimeupdate = () => {
    if (video.currentTime > REWIND_AT_S) video.currentTime = 0;
  };
  let asked = false;
  const play = () => {
    asked = true;
    if (wanted) video.play().catch(ignoreRefusal);
  };
  // As a blob, because iOS plays from a server only by range requests.
  download(new URL('./awake.mp4', import.meta.url)).then((bytes) => {
    video.src = URL.createObjectURL(new Blob([bytes], { type: 'video/mp4' }));
    if (asked) play(); // a new source cancels an earlier play()
  }, ignoreRefusal);
  // A kiosk that nobody touches is left to its own settings, and is spared a second stream on its sound card.
  let wanted = matchMedia('(pointer: coarse)').matches;
  addEventListener('click', () => (wanted = true), { capture: true });
  return play;
}

/** Returns a function to call on joining. Browsers let go of a hidden page and may want a tap, so both ask again. */
export function prepareToStayAwake() {
  const ask = 'wakeLock' in navigator ? byWakeLock() : byVideo();
  const askIfVisible = () => document.hidden || ask();
  return () => {
    askIfVisible();
    addEventListener('click', askIfVisible);
    document.addEventListener('visibilitychange', askIfVisible);
  };
}
