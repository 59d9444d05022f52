import { counted, panel, setAttribute } from '../../../common/web/control/controls.js';
import { makeFaultLog } from '../../../common/web/control/faults.js';
import { makeProblemList } from '../../../common/web/control/health.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeCode } from '../invite/code.js';
import { makeUndo } from './edits.js';
import { makeFilePanel } from './file.js';
import { makeHours } from './hours.js';
import { makePlaylist } from './playlist.js';
import { Schedule } from './schedule.js';
import { makeTimePanel } from './time.js';

/** The code holds the key, so it is folded away until it is asked for. */
function makeStaffPanel() {
  const [code, link] = [makeCode('QR code for the staff page'), element('a', { class: 'address', target: '_blank' })];
  const card = element('div', { class: 'join-card' }, code.node, link);
  const fold = element('details', {}, element('summary', { class: 'button' }, 'Show the link and code'), card);
  const note = element('small', {}, 'Volume, mute and health, and nothing else. Whoever has the link can use them.');
  return {
    node: panel('Staff page', [], element('div', { class: 'stack' }, note, fold)),
    /** @type {(joinUrl: string, key: string) => void} */
    show(joinUrl, key) {
      const url = `${joinUrl.replace(/(?<=\/)s\/[^/]+\/$/, '')}staff/#key=${encodeURIComponent(key)}`;
      code.show(url);
      setText(link, url);
      setAttribute(link, 'href', url);
    },
  };
}

/** @type {import('../types.js').View} */
export const exhibitView = {
  id: 'exhibit',
  label: 'Exhibit',
  icon: 'exhibit',
  badge: ({ exhibit }) => (exhibit.health?.problems.length || '').toLocaleString('en'),
  make(room) {
    const [file, time, staff] = [makeFilePanel(room), makeTimePanel(room.exhibit), makeStaffPanel()];
    const [verdict, problems] = [element('span', { class: 'lamp' }), makeProblemList()];
    const calm = element('p', { class: 'quiet' }, 'Nothing needs attention in any session.');
    const [schedule, faults] = [new Schedule(room, drawSchedule), makeFaultLog()];
    const [hours, playlist] = [makeHours(room, schedule), makePlaylist(room, schedule)];
    const undos = [hours, playlist, file].map((part) => {
      const undo = makeUndo(room.exhibit.edits, () => [schedule, room.exhibit].forEach(({ poll }) => poll.now()));
      part.node.querySelector('header')?.append(undo.node);
      return undo;
    });
    const node = element(
      'div',
      { class: 'exhibit columns' },
      element('div', {}, hours.node, playlist.node, file.node),
      element('div', {}, panel('Health', [verdict], calm, problems.node), time.node, staff.node, faults.node),
    );
    let isShown = false;

    function drawSchedule() {
      hours.node.hidden = playlist.node.hidden = schedule.path !== room.path;
      for (const undo of undos) undo.show();
      if (schedule.latest) for (const part of [hours, playlist]) part.show(schedule.latest);
    }

    return {
      node,
      update({ join_url: joinUrl }) {
        if (!isShown) for (const { poll } of [schedule, faults]) poll.now();
        isShown = true;
        drawSchedule();
        const { config, health } = room.exhibit;
        if (!config || !health) return;
        calm.hidden = health.problems.length > 0;
        setText(verdict, calm.hidden ? counted(health.problems.length, 'problem') : 'All is well');
        setAttribute(verdict, 'data-state', calm.hidden ? 'bad' : 'good');
        problems.show(health);
        file.show(config);
        time.show(config);
        staff.show(joinUrl, config.staff_key);
      },
      leave() {
        isShown = false;
        for (const { poll } of [schedule, faults]) poll.stop();
      },
    };
  },
};
