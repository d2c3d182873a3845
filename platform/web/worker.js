// Runs the program, away from the page's thread. It is page.h's other side, and the little of WASI
// that the C library needs.

const WASI_BAD_FILE = 8;
const WASI_UNSUPPORTED = 52;
const UNWIND = Symbol('leaves the C code');

/** @type {{memory: WebAssembly.Memory, _start(): void, step(...sizes: number[]): number}} */
let program;
/** @type {import('./protocol.js').WindowState} */
const state = {title: '', isFullscreen: false, isUnsaved: false};
/** @type {Record<string, unknown>[]} */
let events = [];
/** @type {ArrayBuffer | undefined} a frame that the page has finished with */
let spare;

/** @type {(message: import('./protocol.js').FromWorker, moved?: ArrayBuffer[]) => void} */
const send = (message, moved = []) => self.postMessage(message, moved);

// ---- The program's memory, which moves when it grows

/** @type {(address: number, size?: number) => Uint8Array} */
const bytesAt = (address, size) => new Uint8Array(program.memory.buffer, address, size);
const numbers = () => new DataView(program.memory.buffer);

/** @param {number} address */
function textAt(address) {
    const rest = bytesAt(address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}

// ---- Files

/** @typedef {{blob: Blob, stamp: number}} StoredFile */
/** @type {Map<string, StoredFile>} */
const files = new Map();
/** @type {Map<string, StoredFile>} the same, for a model made where case did not matter */
const filesInAnyCase = new Map();
/** @type {Blob[]} */
let written = [];
let lastStamp = 0;

/** @param {string} path */
function tidy(path) {
    const parts = [];
    for (const part of path.normalize().split('/')) {
        if (part === '..')
            parts.pop();
        else if (part && part !== '.')
            parts.push(part);
    }
    return parts.join('/');
}

/** @type {(blob: Blob, path: string) => void} */
function store(blob, path) {
    const file = {blob, stamp: ++lastStamp};
    files.set(tidy(path), file);
    filesInAnyCase.set(tidy(path).toLowerCase(), file);
}

/**
 * Files that are picked or dropped one by one have lost their folders, so the name alone will do.
 * @param {number} address
 */
function find(address) {
    const path = tidy(textAt(address));
    const lower = path.toLowerCase();
    return files.get(path) || filesInAnyCase.get(lower) ||
        filesInAnyCase.get(lower.slice(lower.lastIndexOf('/') + 1)) || {blob: new Blob(), stamp: 0};
}

// ---- Imports

/** @typedef {Record<string, (...numbers: number[]) => unknown>} Imports */

/** @type {Imports} */
const page = {
    page_yield() {
        send({kind: 'waiting', ms: 0, state});
        throw UNWIND;
    },
    page_event_number: (index, member) => Number(events[index][textAt(member)] || 0),
    page_event_text(index, member, out, size) {
        const text = String(events[index][textAt(member)] || '');
        new TextEncoder().encodeInto(text, bytesAt(out, size).fill(0).subarray(0, -1));
    },
    page_present(pixels, width, height) {
        const size = 4 * width * height;
        const rgba = spare && spare.byteLength === size ? spare : new ArrayBuffer(size);
        new Uint8Array(rgba).set(bytesAt(pixels, size));
        state.frame = {rgba, width, height};
    },
    page_set_title: title => Object.assign(state, {title: textAt(title)}),
    page_set_fullscreen: isOn => Object.assign(state, {isFullscreen: isOn !== 0}),
    page_set_unsaved: isOn => Object.assign(state, {isUnsaved: isOn !== 0}),
    page_set_clipboard: text => Object.assign(state, {clipboard: textAt(text)}),
    page_file_stamp: path => find(path).stamp,
    page_file_size: path => find(path).blob.size,
    page_file_read(path, out) {
        const {blob} = find(path);
        try {
            const contents = new FileReaderSync().readAsArrayBuffer(blob);
            bytesAt(out, blob.size).set(new Uint8Array(contents));
            return true;
        } catch (changedOnDisk) {
            return false;
        }
    },
    page_output_write: (data, size) => written.push(new Blob([bytesAt(data, size)])),
    page_output_close(path) {
        if (path) {
            const blob = new Blob(written);
            store(blob, textAt(path));
            send({kind: 'saved', path: textAt(path), blob});
        }
        written = [];
    },
};

/** @type {(words: string[]) => Imports} */
function wasiFor(words) {
    const encoded = ['fixel', ...words].map(word => new TextEncoder().encode(`${word}\0`));
    const decoders = [new TextDecoder(), new TextDecoder()]; // a write may end within a character
    /** @type {(address: number, value: number) => number} */
    const put = (address, value) => {
        numbers().setUint32(address, value, true);
        return 0;
    };
    return {
        args_sizes_get: (count, size) =>
            put(count, encoded.length) + put(size, encoded.reduce((sum, w) => sum + w.length, 0)),
        args_get(pointers, text) {
            encoded.forEach((word, i) => {
                put(pointers + 4 * i, text);
                bytesAt(text).set(word);
                text += word.length;
            });
            return 0;
        },
        environ_sizes_get: (count, size) => put(count, 0) + put(size, 0),
        environ_get: () => 0,
        fd_prestat_get: () => WASI_BAD_FILE,
        clock_time_get(clock, precision, out) {
            const nanoseconds = performance.now() * 1e6;
            return put(out, nanoseconds % 2 ** 32) + put(out + 4, nanoseconds / 2 ** 32);
        },
        fd_write(stream, pieces, count, done) {
            let text = '';
            let total = 0;
            for (let at = pieces; at < pieces + 8 * count; at += 8) {
                const size = numbers().getUint32(at + 4, true);
                const bytes = bytesAt(numbers().getUint32(at, true), size);
                text += decoders[stream - 1].decode(bytes, {stream: true});
                total += size;
            }
            send({kind: 'text', text, isError: stream === 2});
            return put(done, total);
        },
        proc_exit(status) {
            send({kind: 'exit', status});
            throw UNWIND;
        },
    };
}

// ---- Running

/** @type {(module: WebAssembly.Module, words: string[]) => void} */
function start(module, words) {
    const wasi = wasiFor(words);
    for (const {name} of WebAssembly.Module.imports(module))
        wasi[name] = wasi[name] || (() => WASI_UNSUPPORTED);
    const {exports} = new WebAssembly.Instance(module, {page, wasi_snapshot_preview1: wasi});
    program = /** @type {typeof program} */ (exports);
    program._start();
    send({kind: 'exit', status: 0});
}

/** @param {MessageEvent<import('./protocol.js').ToWorker>} message */
self.onmessage = ({data}) => {
    try {
        if (data.kind === 'files') {
            data.files.forEach(store);
        } else if (data.kind === 'start') {
            start(data.module, data.words);
        } else {
            ({events, spare} = data);
            state.frame = state.clipboard = undefined;
            reply(program.step(data.width, data.height, events.length));
        }
    } catch (thrown) {
        if (thrown !== UNWIND)
            throw thrown;
    }
};

/** @param {number} ms */
function reply(ms) {
    send({kind: 'waiting', ms, state}, state.frame ? [state.frame.rgba] : []);
}
