import { exhibitView } from './exhibit/view.js';
import { inviteView } from './invite/view.js';
import { planView } from './plan/view.js';
import { raceView } from './race/view.js';
import { songsView } from './songs/view.js';
import { speakersView } from './speakers/view.js';
import { stageView } from './stage/view.js';
import { tuningView } from './tuning/view.js';

/** In the order of their tabs. @type {import('./types.js').View[]} */
export const VIEWS = [stageView, speakersView, tuningView, songsView, raceView, inviteView, planView, exhibitView];
