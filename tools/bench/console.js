// Measures the console beside a crowd of stand-in speakers, and prints the figures as JSON.
// Usage: TUTTI_BIN=build/bin node tools/bench/console.js [SPEAKERS...]
// Main-thread times are processor time, with the music stopped so that the deck's counter is still.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../../tests/browser/support/browser.js';
import { LAPTOP } from '../../tests/browser/support/console.js';
import { median } from '../../tests/browser/support/race.js';
import { HOST_KEY, startServer } from '../../tests/browser/support/server.js';
import { standIn } from '../../tests/browser/support/stand_in.js';

const LOADS = 5;
const EVENTS = 30;
const EVENT_GAP_MS = 60; // so that each is drawn by itself
const REST_S = 10;
const LIST_PATIENCE_MS = 60000;
const SETTLE_MS = 500;
const JOINING_AT_ONCE = 50;
const TEN_MBIT = { offline: false, latency: 5, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };

const round = (value) => Number(value.toPrecision(3));

/** Runs in the page. The timer fires once the frame that has the first row has been painted. */
function notePaint(key) {
  sessionStorage.setItem('tutti-host-key', key);
  window.painted = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('.rows .speaker')) return;
      observer.disconnect();
      setTimeout(() => resolve(performance.now()));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

/** Runs in the page. Playwright may never see the end of an answer that is read as it comes. */
const listHasArrived = () =>
  new Promise((resolve) => {
    const observer = new PerformanceObserver((entries) => {
      if (entries.getEntries().some(({ name }) => name.endsWith('/sessions/main'))) resolve(observer.disconnect());
    });
    observer.observe({ type: 'resource' });
  });

async function openList(browser, server, network) {
  const page = await browser.newPage({ viewport: LAPTOP });
  const devtools = await page.context().newCDPSession(page);
  if (network) {
    await devtools.send('Network.enable');
    await devtools.send('Network.emulateNetworkConditions', network);
  }
  await page.addInitScript(notePaint, HOST_KEY);
  await page.goto(`${server.url}host/#speakers`);
  return { page, devtools, paintedMs: await page.evaluate('window.painted') };
}

async function loadMs(browser, server, network) {
  const loadsMs = [];
  for (let load = 0; load < LOADS; load++) {
    const { page, paintedMs } = await openList(browser, server, network);
    loadsMs.push(paintedMs);
    await page.close();
  }
  return round(median(loadsMs));
}

async function measure(count) {
  const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  const speakers = [];
  while (speakers.length < count) {
    const names = Array.from(
      { length: Math.min(JOINING_AT_ONCE, count - speakers.length) },
      (_, i) => `Guest ${speakers.length + i + 1}`,
    );
    speakers.push(...(await Promise.all(names.map((name) => standIn(server, name)))));
  }
  await server.api('POST', 'sessions/main/stop');
  const [{ id }] = (await server.api('GET', 'sessions/main')).speakers;

  const loads = { loopback: await loadMs(browser, server), ten_mbit: await loadMs(browser, server, TEN_MBIT) };

  const { page, devtools } = await openList(browser, server);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const usedMs = async () =>
    1000 * (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  async function costMs(work) {
    const before = await usedMs();
    await work();
    return (await usedMs()) - before;
  }
  async function changeOneSpeaker() {
    for (let event = 0; event < EVENTS; event++) {
      await server.api('PATCH', `sessions/main/speakers/${id}`, { volume: event });
      await sleep(EVENT_GAP_MS);
    }
  }

  // From the request, so that the idle time before it does not count.
  async function listCostMs() {
    const arrival = page.evaluate(listHasArrived);
    await page.waitForRequest((each) => each.url().endsWith('/sessions/main'), { timeout: LIST_PATIENCE_MS });
    return costMs(async () => {
      await arrival;
      await sleep(SETTLE_MS);
    });
  }

  const figures = {
    speakers: count,
    load_to_list_ms: loads,
    ms_per_list: round(median([await listCostMs(), await listCostMs(), await listCostMs()])),
    at_rest_ms_per_s: round((await costMs(() => sleep(1000 * REST_S))) / REST_S),
    ms_per_event: {},
  };
  for (const view of ['speakers', 'stage', 'invite']) {
    await page.evaluate((name) => (location.hash = name), view);
    await sleep(SETTLE_MS);
    figures.ms_per_event[view] = round((await costMs(changeOneSpeaker)) / EVENTS);
  }
  await page.evaluate(() => (location.hash = 'speakers'));
  await page.getByLabel('Search').focus();
  const query = `guest ${count}`;
  figures.ms_per_search_key = round(
    (await costMs(() => page.keyboard.type(query, { delay: EVENT_GAP_MS }))) / query.length,
  );

  await browser.close();
  await server.stop();
  for (const speaker of speakers) speaker.leave();
  return figures;
}

for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 1000, 10000])
  console.log(JSON.stringify(await measure(count)));
