// The console's Tuning view. In tests/calibrate its microphone really hears the speakers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { press, serverShows, showView, useConsole } from './support/console.js';
import { standIn } from './support/stand_in.js';

const start = useConsole();
const TUNING = 'sessions/main/tuning';

/** A microphone that hears a hum, and keeps its noise suppression on. */
function fakeMicrophone() {
  window.opened = [];
  navigator.mediaDevices.getUserMedia = async (wishes) => {
    if (window.isDenied) throw new DOMException('', 'NotAllowedError');
    const context = new AudioContext();
    const [hum, sink] = [new OscillatorNode(context), context.createMediaStreamDestination()];
    hum.connect(new GainNode(context, { gain: 0.1 })).connect(sink);
    hum.start();
    const [track] = sink.stream.getAudioTracks();
    track.getSettings = () => ({ echoCancellation: false, noiseSuppression: true });
    window.opened.push({ wishes, track });
    return sink.stream;
  };
}

test('with no microphone it says what to do, and shows, leaves out and undoes what another has measured', async (t) => {
  const { server, page, open } = await start(t);
  const names = ['<b>Quick', 'Slow', 'Far', 'Quiet'];
  const guests = [];
  for (const name of names) guests.push(await standIn(server, name, { device: 1 }));
  await server.ctl('volume', 'Quiet', '0');
  await open('Tuning');
  await page.getByText('only on localhost or over HTTPS').waitFor();
  assert.ok(await page.getByRole('button', { name: 'Tune the room' }).isDisabled());

  await server.api('POST', TUNING, { client: 'a' });
  await page.getByText('A microphone on another device is listening').waitFor();
  const { listen } = await server.api('POST', `${TUNING}/heard`, { client: 'a' });
  const findings = listen.signals.map(({ seed }) => {
    const index = guests.findIndex(({ heard }) => heard.includes(`[${seed}]`));
    return { verdict: index < 2 ? 'sure' : 'unheard', ms: 30 + 210 * index, clarity: index < 2 ? 28 : 0 };
  });
  await server.api('POST', `${TUNING}/heard`, { client: 'a', round: listen.round, final: true, findings });
  await page.getByText('2 of 4 speakers in tune. The room is tuned for the spot').waitFor();
  const rows = await page.locator('.tuned tbody tr').allInnerTexts();
  assert.match(rows[0], /^<b>Quick\s+0\.0 ms\s+Sure · 28 dB\s+In tune\s*$/);
  assert.match(rows[1], /210\.0 ms.*waits up to 210 ms/s);
  assert.match(rows[2], /Not heard.*too far/s);
  assert.match(rows[3], /Not measured.*volume is 0/s);

  await press(page, 'Leave out Slow');
  await page.getByText('Nobody waits for it').waitFor();
  await press(page, 'Undo');
  await page.getByText('The room has not been tuned').waitFor();
});

test('it listens only while it says so, sends no sound, and goes on through a reload and a restart', async (t) => {
  const { server, page, open } = await start(t);
  const banner = page.getByText('This device’s microphone is listening');
  const openTracks = () => page.evaluate(() => window.opened.filter(({ track }) => track.readyState === 'live').length);
  let largestBody = 0;
  page.on('request', (request) => (largestBody = Math.max(largestBody, request.postDataBuffer()?.length ?? 0)));
  await page.addInitScript(fakeMicrophone);
  await standIn(server, 'Guest', { device: 1 });
  await open('Tuning', server.directUrl);

  await page.evaluate(() => (window.isDenied = true));
  await press(page, 'Tune the room');
  await page.getByText('may not use the microphone').waitFor();
  await page.evaluate(() => (window.isDenied = false));
  await page.getByRole('button', { name: 'Tune the room' }).dblclick();
  await banner.waitFor();
  await page.getByText('would not turn off its noise suppression').waitFor();
  await page.getByText('Not heard').waitFor();
  await banner.waitFor({ state: 'hidden' });
  const off = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  assert.deepEqual(await page.evaluate(() => window.opened.map(({ wishes }) => wishes)), [{ audio: off }]);
  assert.equal(await openTracks(), 0);
  assert.ok(largestBody < 300, `a request had ${largestBody} bytes`);

  await press(page, 'Keep in tune');
  await serverShows(server, ({ listening }) => listening);
  await showView(page, 'Stage');
  await page.reload();
  await banner.waitFor();
  await server.stop();
  await server.start();
  await page.waitForResponse(async (answer) => answer.url().endsWith('/heard') && (await answer.json()).keeps);
  await press(page, 'Stop listening');
  assert.equal(await openTracks(), 0);
  await until('it is off', async () => !(await server.api('GET', TUNING)).keep);
});
