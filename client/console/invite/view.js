/** @import { Session } from '../types.js' */
import { layerColour } from '../../../common/web/colours.js';
import { button, childrenByName, counted, field, form, panel, setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeCode, shortAddress, wifiText } from './code.js';
import { makeHelp } from './help.js';

const MOST_LAYERS_SHOWN = 12;

/** @param {string} label */
function makeStep(label) {
  const [code, heading, detail] = [makeCode(label), element('b'), element('span', { class: 'address' })];
  return { code, heading, detail, node: element('figure', {}, code.node, element('figcaption', {}, heading, detail)) };
}

/** What the guests see. @param {import('../room.js').Room} room */
function makePoster(room) {
  const [wifi, join] = [makeStep('QR code for the Wi-Fi'), makeStep('QR code to join')];
  const [headCount, layers] = [element('p', { class: 'head-count' }), element('div', { class: 'layers' })];
  const chipsFor = childrenByName(layers, (layer, index) => {
    const chip = element('span', {}, layer);
    chip.style.setProperty('--colour', layerColour(index));
    return { node: chip, layer };
  });
  const node = element(
    'section',
    { class: 'poster', 'aria-label': 'Invitation' },
    element('h2', {}, 'Your phone is part of the band'),
    element('div', { class: 'steps' }, wifi.node, join.node),
    element('footer', {}, layers, headCount),
    button({ class: 'button square leave', 'aria-label': 'Leave full screen' }, () => project(false), icon('close')),
  );

  /** An iPhone has no full screen, so the poster also covers the page by itself. @param {boolean} on */
  function project(on) {
    node.classList.toggle('projected', on);
    if (on) node.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  node.addEventListener('fullscreenchange', () => document.fullscreenElement || project(false));
  return {
    node,
    project,
    /**
     * @param {Session} status
     * @param {string} url
     * @param {{network: string, password: string}} access
     */
    show({ mix, locked, speaker_count: speakers }, url, { network, password }) {
      const taken = room.roster.countPlayers();
      wifi.node.hidden = !network;
      node.classList.toggle('with-wifi', Boolean(network));
      if (network) wifi.code.show(wifiText(network, password));
      setText(wifi.heading, '1. Get on the Wi-Fi');
      setText(wifi.detail, network);
      join.code.show(url);
      setText(join.heading, `${network && '2. '}Scan, tap, turn it up`);
      setText(join.detail, shortAddress(url));
      for (const chip of chipsFor(mix.length <= MOST_LAYERS_SHOWN ? mix.map(({ layer }) => layer) : []))
        chip.node.classList.toggle('taken', taken.has(chip.layer));
      const company = speakers ? `${counted(speakers, 'speaker')} in the room` : 'Be the first to join';
      setText(headCount, room.outage ? 'Back in a moment' : locked ? 'The room is locked' : company);
    },
  };
}

/** @type {import('../types.js').View} */
export const inviteView = {
  id: 'invite',
  label: 'Invite',
  icon: 'invite',
  standsAlone: true,
  make(room) {
    let access = { network: '', password: '' };
    const redraw = () => room.status && update(room.status);
    const [poster, help] = [makePoster(room), makeHelp(redraw)];
    const plain = { autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false' };
    const network = element('input', { ...plain, maxlength: '32', required: '' });
    const password = element('input', { ...plain, maxlength: '64', placeholder: 'None for an open network' });
    const dropWifi = button({}, () => setAccess('', ''), 'Hide');
    const wifiForm = form(
      'stack',
      () => setAccess(network.value, password.value),
      field('Network name', network),
      field('Password', password),
      element('div', { class: 'inline' }, element('button', { class: 'button' }, 'Show Wi-Fi code'), dropWifi),
    );
    const unreachable = element(
      'p',
      { class: 'banner' },
      'Phones cannot reach this address: it is the server’s name for itself. ',
      'Connect it to a network and start it without --listen, or give --public-url.',
    );
    const another = element('a', { class: 'button', target: '_blank' }, 'Add a speaker on this device');
    const fullScreen = button(
      { class: 'button primary', 'aria-keyshortcuts': 'F' },
      () => poster.project(true),
      icon('expand'),
      'Full screen',
    );

    /**
     * @param {string} name
     * @param {string} secret
     */
    function setAccess(name, secret) {
      access = { network: name, password: secret };
      redraw();
    }

    /** @param {Session} status */
    function update(status) {
      const url = help.atChosenAddress(status.join_url);
      poster.show(status, url, access);
      help.update(status);
      setAttribute(another, 'href', `../s/${status.session}/#another`);
      dropWifi.hidden = !access.network;
      unreachable.hidden = !/^https?:\/\/(localhost[:/]|127\.|\[::1\])/.test(url);
    }

    const side = element('div', {}, fullScreen, another, unreachable, panel('Wi-Fi code', [], wifiForm), help.node);
    return {
      node: element('div', { class: 'invite columns' }, poster.node, side),
      update,
      keys: { f: () => poster.project(!poster.node.matches('.projected')), escape: () => poster.project(false) },
    };
  },
};
