// The scenes without a race. They find controls by their names, so a new panel does not disturb them.
// @ts-check
/** @import { Server, Studio } from './studio.js' */
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { until } from '../../tests/browser/support/browser.js';
import { press, showView } from '../../tests/browser/support/console.js';
import { board, FORTY, writeConfig } from '../../tests/browser/support/exhibit.js';
import { scratchFolder, tutti } from '../../tests/browser/support/server.js';
import { writeStem } from '../../tests/browser/support/tone_song.js';
import { savePicture } from './images.js';
import { join, PATIENCE_MS, shoot, shootPanels, shootWhole } from './studio.js';

const BUNDLED_SONG = fileURLToPath(new URL('../../stems', import.meta.url));
const PLOT_MS = 15000; // for the Speakers view to draw its plots
const SLIDE_MS = 1000; // for a sheet to slide in

/** Waits until the music is in the middle of an arrangement, by when a phone's dial has been drawn all round.
 * @type {(server: Server, arrangement: string) => Promise<unknown>} */
function reachMiddleOf(server, arrangement) {
  const isThere = async () => {
    const status = await server.status();
    return status.arrangement === arrangement && [3, 4].includes(status.position?.bar);
  };
  return until(`the middle of the ${arrangement}`, isThere, PATIENCE_MS);
}

/** Holds back the sound until a tap, as a phone does. Runs in the page, where Playwright's looking counts as a tap. */
function waitForTap() {
  window.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} options */
    constructor(options) {
      super(options);
      this.suspend();
    }
  };
}

/** Three phones and two native speakers play the bundled song. @param {Studio} studio */
export async function party(studio) {
  const server = await studio.server();
  const newcomer = await studio.phone();
  await newcomer.addInitScript(waitForTap);
  await newcomer.goto(server.directUrl);
  await newcomer.getByRole('button', { name: 'Join in' }).waitFor();
  savePicture('phone-join', await shoot(newcomer));
  await newcomer.close();

  await studio.nativeSpeaker(server, 'Hi-fi');
  const phone = await studio.phone();
  await join(phone, server, 'Sofa');
  await studio.nativeSpeaker(server, 'Kitchen');
  for (const name of ['Window', 'Bookshelf']) await join(await studio.phone({ reducedMotion: 'reduce' }), server, name);
  await server.ctl('switch', 'verse');
  await phone.locator('#notice').filter({ hasText: /./ }).waitFor({ state: 'hidden' });
  await reachMiddleOf(server, 'verse');
  await server.ctl('switch', 'chorus', '--on', 'phrase');
  await phone.locator('#coming').filter({ hasText: 'chorus' }).waitFor();
  savePicture('phone-playing', await shoot(phone));
  await press(phone, 'Settings');
  await sleep(SLIDE_MS);
  savePicture('phone-settings', await shoot(phone));
  await phone.emulateMedia({ reducedMotion: 'reduce' }); // which leaves the processor to the sound

  const page = await studio.console(server, 'Speakers');
  await sleep(PLOT_MS);
  savePicture('console-speakers', await shootWhole(page));

  await showView(page, 'Stage');
  await server.ctl('level', 'arpeggio', '70');
  await server.ctl('level', 'strings', '85');
  await reachMiddleOf(server, 'chorus');
  await server.ctl('switch', 'finale', '--on', 'phrase');
  await page.locator('[data-state=pending]').first().waitFor();
  savePicture('console', await shootWhole(page));

  await showView(page, 'Invite');
  await page.getByLabel('Network name').fill('Party');
  await press(page, 'Show Wi-Fi code');
  await page.getByText('Get on the Wi-Fi').waitFor();
  await press(page, 'Full screen');
  await sleep(SLIDE_MS);
  savePicture('console-invite', await shoot(page));
}

/** A phone starts a room, and shows the host's controls. @param {Studio} studio */
export async function room(studio) {
  const server = await studio.server(['--rooms', 'open']);
  const phone = await studio.phone();
  const controls = phone.frameLocator('#host iframe');
  await phone.goto(server.directUrl);
  await phone.getByRole('button', { name: 'Start a room' }).waitFor();
  const screens = [await shoot(phone)];
  await press(phone, 'Start a room');
  await controls.locator('.digits').filter({ hasText: /\d/ }).waitFor();
  await sleep(SLIDE_MS);
  screens.push(await shoot(phone));
  await controls.getByRole('link', { name: 'Music' }).click();
  await sleep(SLIDE_MS);
  savePicture('phone-room', ...screens, await shoot(phone));
}

/** The Songs view, with the bundled song's layers rendered to a folder of WAV files. @param {Studio} studio */
export async function songs(studio) {
  const { layers, bpm, arrangements } = JSON.parse(readFileSync(path.join(BUNDLED_SONG, 'song.json'), 'utf8'));
  const folder = path.join(scratchFolder(), 'Night Drive');
  const seconds = (arrangements[0].bars * 4 * 60) / bpm;
  await tutti('render', BUNDLED_SONG, '--speakers', `${layers.length}`, '--seconds', `${seconds}`, '--out', folder);
  layers.forEach(({ name }, index) =>
    renameSync(path.join(folder, `speaker-${index + 1}.wav`), path.join(folder, `${index + 1} ${name}.wav`)),
  );
  mkdirSync(path.join(folder, 'cues'));
  ['horn', 'siren'].forEach((name, index) => writeStem(path.join(folder, 'cues', `${name}.wav`), 440, 1 + 2 * index));
  const page = await studio.console(await studio.server([folder, BUNDLED_SONG]), 'Songs');
  const lastStem = page.getByRole('button', { name: new RegExp(`^Listen to .*${layers.at(-1).name}$`) }).first();
  await lastStem.locator('path[d^=M]').waitFor(); // its waveform, which is the last to be drawn
  savePicture('console-songs', await shootWhole(page));
}

/** The floor plan of forty boards, one of them missing. They speak the protocol and make no sound.
 * @param {Studio} studio */
export async function exhibit(studio) {
  const song = path.join(scratchFolder(), 'Motet');
  mkdirSync(song);
  FORTY.forEach(({ layers }, index) => writeStem(path.join(song, `${layers[0]}.wav`), 200 + 50 * index, 8));
  writeFileSync(path.join(song, 'song.json'), JSON.stringify({ bpm: null, keep: ['*'], bitrate: 16 }));
  const playlist = [{ song: 'Motet', repeat: 75 }, { pause_s: 180 }];
  const config = writeConfig({ playlist, speakers: FORTY }, { volume_ceiling: 85 });
  const server = await studio.server([song, ...config.words]);
  for (const { name } of FORTY) if (name !== 'tenor-3') await board(server, name);
  const page = await studio.console(server, 'Plan');
  await page.setViewportSize({ width: 1440, height: 1050 }); // down to the panel of problems
  await page.getByText('39\u00a0working').waitFor();
  await page.getByRole('group', { name: 'Floor plan' }).getByRole('button', { name: /^tenor-2/ }).click();
  await page.getByRole('button', { name: 'Unlist' }).waitFor();
  await page.mouse.move(0, 0);
  savePicture('floor-plan', await shoot(page));
}

/** Twelve boards in a garden, with sounds that move, scenes and a shuffled playlist. @param {Studio} studio */
export async function garden(studio) {
  const { title: song, layers } = JSON.parse(readFileSync(path.join(BUNDLED_SONG, 'song.json'), 'utf8'));
  const sides = {
    gate: [[0, 3], [0, 7]],
    hedge: [[4, 0], [9, 0], [14, 0], [19, 0]],
    pond: [[23, 3], [23, 7]],
    wall: [[19, 10], [14, 10], [9, 10], [4, 10]],
  };
  const speakers = Object.entries(sides)
    .flatMap(([group, positions]) => positions.map((position, index) => ({ name: `${group}-${index + 1}`, position })))
    .map((speaker, index) => ({ ...speaker, layers: [layers[index % layers.length].name] }));
  const config = writeConfig({
    speakers,
    sounds: [
      { name: 'arpeggio', path: [[6, 3], [12, 2], [18, 3.5], [17, 6.5], [10, 7]], seconds: 30, width_m: 1 },
      { name: 'bell', position: [2.5, 5], width_m: 2.5 },
      { name: 'riser', path: [[3, 8.5], [20, 8.5]] },
    ],
    scenes: [{ name: 'storm', arrangement: 'finale', seconds: 90 }, { name: 'dawn', arrangement: 'intro' }],
    playlist: [{ song, arrangement: 'verse', repeat: 8, weight: 3 }, { song, arrangement: 'chorus', repeat: 4 }, { pause_s: [20, 90] }],
    cross_fade_s: 4,
  });
  const server = await studio.server(config.words);
  for (const { name } of speakers) await board(server, name);
  await server.api('POST', 'sessions/main/sounds', { name: 'strings', position: [13.5, 4.7] });
  const page = await studio.console(server, 'Plan');
  await page.getByText('12\u00a0working').waitFor();
  await page.getByRole('region', { name: 'Sounds' }).getByRole('button', { name: 'arpeggio' }).click();
  await page.getByRole('button', { name: 'Point 5 of arpeggio' }).waitFor();
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  savePicture('floor-plan-sounds', await shoot(page));

  await showView(page, 'Stage');
  await press(page, 'storm');
  await page.getByRole('button', { name: 'storm', pressed: true }).waitFor();
  savePicture('console-cues', await shootPanels(page, 'Cues', 'Scenes'));

  await showView(page, 'Exhibit');
  await page.getByLabel('weight of item 1').waitFor();
  savePicture('console-playlist', await shootPanels(page, 'Playlist'));
}
