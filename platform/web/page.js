// The page: it runs the command line in its address, and joins that program to the canvas, the
// buttons and the console.
import {droppedFiles, fileToOpen, looseFiles} from './drop.js';
import {listenToKeys, listenToPointer} from './input.js';
import {Program} from './program.js';

const MAX_PIXELS = 1920 * 1200; // past this, one thread's time goes on moving pixels

/** @param {string} id */
const element = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} path */
const baseName = path => path.slice(path.lastIndexOf('/') + 1);
const canvas = /** @type {HTMLCanvasElement} */ (element('canvas'));
const commandBox = /** @type {HTMLInputElement} */ (element('command'));
const picker = /** @type {HTMLInputElement} */ (element('picker'));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', {alpha: false}));

/** @type {import('./protocol.js').Files} all that was dropped or saved, for the next program too */
const shelf = new Map();
/** @type {{script: string, module: WebAssembly.Module}} */
let code;
/** @type {Program | undefined} */
let program;
let size = {width: 1, height: 1};
let lastDropped = '';
let lastShown = ''; // of those, since one that fails to load leaves the old scene
let printed = '';
let isUnsaved = false;
let wantsFullscreen = false;

/** @type {import('./input.js').Emit} */
function emit(event) {
    if (program)
        program.input(event);
}

/** @param {string} key */
function press(key) {
    emit({type: 'keydown', key});
    emit({type: 'keyup', key});
    canvas.focus();
}

/** @param {'loading' | 'unsupported' | 'running' | 'window' | 'ended'} state see page.css */
function setState(state) {
    document.body.dataset.state = state;
}

// ---- The canvas

/** Each pixel covers a whole number of the screen's, so that none is blurred. */
function fitCanvas() {
    const box = element('stage').getBoundingClientRect();
    const [across, down] = [box.width * devicePixelRatio, box.height * devicePixelRatio];
    if (across * down === 0)
        return;
    const zoom = Math.ceil(Math.sqrt(across * down / MAX_PIXELS));
    /** @param {number} length */
    const fit = length => Math.max(Math.round(length / zoom), 1);
    size = {width: fit(across), height: fit(down)};
    canvas.style.width = `${size.width * zoom / devicePixelRatio}px`;
    canvas.style.height = `${size.height * zoom / devicePixelRatio}px`;
    tellVisibility();
}

function followPixelRatio() {
    fitCanvas();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`)
        .addEventListener('change', followPixelRatio, {once: true});
}

function tellVisibility() {
    emit({type: document.hidden ? 'hidden' : 'exposed'});
}

/** The browser may enter or leave fullscreen, or refuse it, without the program's knowing. */
function tellFullscreen() {
    if (wantsFullscreen !== Boolean(document.fullscreenElement))
        press('F11');
}

/** @param {import('./protocol.js').WindowState} state */
function show({frame, title, clipboard, ...state}) {
    if (document.title !== title)
        document.title = title;
    if (title === `${baseName(lastDropped)} - Fixel`)
        lastShown = lastDropped;
    if (frame) {
        if (canvas.width !== frame.width || canvas.height !== frame.height)
            [canvas.width, canvas.height] = [frame.width, frame.height];
        context.putImageData(new ImageData(new Uint8ClampedArray(frame.rgba), frame.width), 0, 0);
        canvas.dispatchEvent(new Event('frame')); // for whoever times or embeds the page
    }
    if (frame && document.body.dataset.state !== 'window') {
        setState('window');
        canvas.focus();
    }
    if (clipboard && navigator.clipboard)
        navigator.clipboard.writeText(clipboard).catch(openConsole); // where it is printed too
    isUnsaved = state.isUnsaved;
    if (state.isFullscreen !== wantsFullscreen) {
        wantsFullscreen = state.isFullscreen;
        if (wantsFullscreen !== Boolean(document.fullscreenElement))
            changeFullscreen().catch(tellFullscreen);
    }
}

async function changeFullscreen() {
    await (wantsFullscreen ? element('stage').requestFullscreen() : document.exitFullscreen());
}

// ---- The console

function openConsole() {
    document.body.classList.add('with-console');
}

/** @param {Node} node */
function addToLog(node) {
    element('log').append(node);
    element('log').scrollTop = element('log').scrollHeight;
}

/** @type {(text: string, isError: boolean) => void} */
function print(text, isError) {
    printed += isError ? '' : text;
    const className = isError ? 'error' : '';
    addToLog(Object.assign(document.createElement('span'), {textContent: text, className}));
}

/** @type {(path: string, blob: Blob) => HTMLAnchorElement} */
function offer(path, blob) {
    const name = baseName(path);
    const link = Object.assign(document.createElement('a'),
        {textContent: `Save ${name}`, download: name, href: URL.createObjectURL(blob)});
    addToLog(link);
    return link;
}

/**
 * In the window a key asked for the file. A command may have come from a link, so it only offers.
 * @type {(path: string, blob: Blob) => void}
 */
function save(path, blob) {
    shelf.set(path, blob);
    const link = offer(path, blob);
    if (program && program.hasWindow)
        link.click();
}

function exit() {
    const format = program && program.words.find(word => word === '--csv' || word === '--json');
    if (printed)
        offer(`fixel.${format ? format.slice(2) : 'txt'}`, new Blob([printed]));
    program = undefined;
    isUnsaved = false;
    setState('ended');
}

// ---- Commands

/** @param {string} line quoted as for a shell */
function splitWords(line) {
    const quoted = /'([^']*)'|"([^"]*)"|\\(.)/g;
    const words = line.match(/(?:'[^']*'|"[^"]*"|\\.|\S)+/g) || [];
    return words.map(word => word.replace(quoted, '$1$2$3'));
}

/** @param {string} typed */
function run(typed) {
    if (!code || (isUnsaved && !confirm('Discard the sculpting that you have not saved?')))
        return;
    const line = typed.trim().replace(/^fixel(\s+|$)/, '');
    if (program)
        program.stop();
    element('log').querySelectorAll('a').forEach(link => URL.revokeObjectURL(link.href));
    element('log').textContent = printed = '';
    isUnsaved = wantsFullscreen = false;
    commandBox.value = line;
    history.replaceState(null, '', `#${encodeURI(line)}`);
    setState('running');
    const listener = {size: () => size, show, print, save, exit};
    program = new Program(code, splitWords(line), shelf, listener);
    tellVisibility();
}

function runAddress() {
    const line = location.hash.slice(1);
    try {
        run(decodeURIComponent(line));
    } catch (strayPercentSign) {
        run(line.replace(/%20/g, ' '));
    }
}

/** @param {import('./protocol.js').Files} files */
function openFiles(files) {
    if (files.size === 0)
        throw new Error('there is no file in it');
    files.forEach((blob, path) => shelf.set(path, blob));
    lastDropped = fileToOpen(files, lastDropped);
    if (program && (program.hasWindow || program.words.length === 0))
        program.addFiles(files);
    else
        run('');
    emit({type: 'drop', path: lastDropped});
    canvas.focus();
}

// ---- Starting

function listenToButtons() {
    const hasWindow = () => program && program.hasWindow;
    const isTour = () => program && program.words.length === 0; // only it has a key for the lab
    /** @param {string} command */
    const runOnLastShown = command =>
        run(lastShown ? `${command} -- '${lastShown.replace(/'/g, '\'\\\'\'')}'` : command);
    element('tour').onclick = () => run('');
    element('lab').onclick = () => isTour() ? press('F2') : runOnLastShown('compare');
    element('inspector').onclick = () => hasWindow() ? press('i') : runOnLastShown('inspect');
    element('open').onclick = () => picker.click();
    element('toggle-console').onclick = () =>
        (document.body.classList.toggle('with-console') ? commandBox : canvas).focus();
    for (const button of document.querySelectorAll('button'))
        if (button.dataset.key)
            button.onclick = () => press(String(button.dataset.key));
    // The program's answer to the key may come too late for the browser to put it to this click.
    element('fullscreen').onclick = () => element('stage').requestFullscreen();
    element('prompt').onsubmit = event => {
        event.preventDefault();
        run(commandBox.value);
    };
    picker.onchange = () => {
        if (picker.files && picker.files.length > 0)
            openFiles(looseFiles(picker.files));
        picker.value = ''; // or the same file, saved anew, would be no change
    };
}

function listenToDrops() {
    /** @type {(event: DragEvent, isOver: boolean) => DataTransfer | null} */
    function filesOf(event, isOver) {
        const {dataTransfer} = event;
        if (!dataTransfer || !dataTransfer.types.includes('Files'))
            return null;
        event.preventDefault();
        document.body.classList.toggle('under-files', isOver);
        return dataTransfer;
    }
    document.addEventListener('dragover', event => filesOf(event, true));
    document.addEventListener('dragleave', event => filesOf(event, false));
    document.addEventListener('drop', event => {
        const dropped = filesOf(event, false);
        if (dropped) {
            droppedFiles(dropped).then(openFiles).catch(({message}) => {
                print(`fixel: cannot use what was dropped: ${message}\n`, true);
                openConsole();
            });
        }
    });
}

/** The program is in the page, gzipped and in base 64, so that it loads from a disk too. */
async function compile() {
    const text = atob(String(element('program').textContent));
    element('program').remove();
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++)
        bytes[i] = text.charCodeAt(i);
    // @ts-ignore: TypeScript 4 does not know DecompressionStream.
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream('gzip'));
    return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

async function start() {
    const script = new Blob([String(element('worker').textContent)], {type: 'text/javascript'});
    listenToDrops();
    code = {script: URL.createObjectURL(script), module: await compile()};
    listenToButtons();
    listenToKeys(canvas, emit);
    listenToPointer(canvas, emit);
    new ResizeObserver(fitCanvas).observe(element('stage'));
    followPixelRatio();
    document.addEventListener('visibilitychange', tellVisibility);
    document.addEventListener('fullscreenchange', tellFullscreen);
    window.addEventListener('hashchange', runAddress);
    window.addEventListener('beforeunload', event => {
        if (isUnsaved)
            event.preventDefault();
    });
    runAddress();
}

start().catch(cause => {
    element('cause').textContent = String(cause);
    setState('unsupported');
});
