// Who is by the track: the phones in their row, and the native speakers round it.
/** @import { HostRace, Member } from '../../../common/web/race/types.js' */
import { button, panel, toggle } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';
import { speakerLetter } from './circuit.js';

const OFFERED = 6; // of the speakers that are not by the track, which may be thousands
const FIRST_PLACE = { x: 50, y: 0 };

/** @type {(mark: string, name: string, ...tools: Node[]) => HTMLElement} */
const row = (mark, name, ...tools) => element('li', {}, element('b', {}, mark), element('span', {}, name), ...tools);

/** @param {import('../room.js').Room} room */
export function makeLineup(room) {
  const [phones, natives] = [0, 1].map(() => element('ul', { class: 'race-list' }));
  const search = element('input', { type: 'search', 'aria-label': 'Find a speaker', placeholder: 'Find a speaker' });
  const advice = element('small', {}, 'Choose a placed speaker, and click where it stands by the track.');
  const nobody = element('small', {}, 'No phones yet. The computer and a console’s keyboard can race without them.');
  let [chosenId, shown] = ['', ''];
  /** @type {HostRace | undefined} */
  let latest;

  /** @type {(member: Member, changes: object) => unknown} */
  const change = ({ id }, changes) => room.ask('PATCH', `/race/speakers/${id}`, changes);
  /** @type {(member: Member, label: string, text: string, changes: object) => HTMLButtonElement} */
  const tool = (member, label, text, changes) =>
    button({ 'aria-label': `${label} ${member.name}`, title: label }, () => change(member, changes), text);

  /** @type {(race: HostRace, member: Member) => HTMLElement} */
  function phoneRow({ screens, drivers, queue }, member) {
    const [screen, lane, place] = [screens, drivers, queue].map(
      (party) => party.findIndex(({ id }) => id === member.id) + 1,
    );
    const attributes = {
      class: 'button solo',
      'aria-pressed': String(lane + place > 0),
      'aria-label': `${member.name} drives`,
    };
    const drives = toggle(attributes, (on) => change(member, { drives: on }), place ? `Queue ${place}` : 'Drives');
    if (!screen)
      return row('', member.name, drives, tool(member, 'Line up', 'Line up', { screen: screens.length + 1 }));
    const [left, right] = [
      tool(member, 'Move left', '‹', { screen: screen - 1 }),
      tool(member, 'Move right', '›', { screen: screen + 1 }),
    ];
    [left.disabled, right.disabled] = [screen === 1, screen === screens.length];
    return row(String(screen), member.name, drives, left, right, tool(member, 'Take out', '×', { screen: 0 }));
  }

  /** @type {(race: HostRace, member: Member) => HTMLElement} */
  function nativeRow({ placed }, member) {
    const index = placed.findIndex(({ id }) => id === member.id);
    const choose = () => {
      chosenId = member.id;
      return index < 0 ? change(member, { place: FIRST_PLACE }) : update();
    };
    if (index < 0) return row('', member.name, button({ 'aria-label': `Place ${member.name}` }, choose, 'Place'));
    const move = toggle({ class: 'button solo', 'aria-pressed': String(member.id === chosenId) }, choose, 'Move');
    return row(speakerLetter(index), member.name, move, tool(member, 'Take out', '×', { place: null }));
  }

  /** @type {(kind: string, taking: Member[]) => Member[]} those that take part, and then a few that might */
  function listed(kind, taking) {
    const byId = new Map(taking.map(({ id, name }) => [id, { id, name }]));
    const query = search.value.trim().toLowerCase();
    const others = room.roster.inSeatOrder().filter((each) => each.kind === kind && !byId.has(each.id));
    const found = others.filter(({ name }) => name.toLowerCase().includes(query)).slice(0, OFFERED);
    return [...byId.values(), ...found.map(({ id, name }) => ({ id, name }))];
  }

  function update(race = latest) {
    latest = race;
    if (!race) return;
    const { screens, drivers, queue, placed } = race;
    const lists = [listed('phone', [...screens, ...drivers, ...queue]), listed('native', placed)];
    search.hidden = room.roster.byId.size <= OFFERED;
    const showing = JSON.stringify([lists, screens, drivers, queue, placed.length, chosenId]);
    if (showing === shown) return;
    shown = showing;
    phones.replaceChildren(...lists[0].map((member) => phoneRow(race, member)));
    natives.replaceChildren(...lists[1].map((member) => nativeRow(race, member)));
    [nobody.hidden, advice.hidden] = [lists[0].length > 0, !placed.length];
  }

  search.addEventListener('input', () => update());
  return {
    node: panel('Line-up', [], element('div', { class: 'stack' }, search, nobody, phones, natives, advice)),
    update,
    /** Moves the chosen speaker. @type {(x: number, y: number) => void} */
    point(x, y) {
      const chosen = latest?.placed.find(({ id }) => id === chosenId);
      const [nearX, nearY] = [x, y].map((percent) => Math.min(Math.max(Math.round(percent), -100), 200));
      if (chosen) change(chosen, { place: { x: nearX, y: nearY } });
    },
  };
}
