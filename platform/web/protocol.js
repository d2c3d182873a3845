// The messages between the page and the worker that runs the program.

/**
 * @typedef {object} InputEvent
 * @property {'keydown' | 'keyup' | 'pointermove' | 'pointerdown' | 'pointerup' | 'wheel' | 'drop' |
 *     'blur' | 'hidden' | 'exposed'} type
 * @property {string} [key] an ASCII character, or the DOM's name for the key
 * @property {boolean} [shift]
 * @property {boolean} [ctrl]
 * @property {boolean} [alt]
 * @property {boolean} [repeat]
 * @property {number} [x] in the canvas's own pixels
 * @property {number} [y]
 * @property {number} [button] 0 left, 1 middle, 2 right
 * @property {number} [notches] of the wheel, away from the user
 * @property {string} [path] of the dropped file to open
 */

/** @typedef {Map<string, Blob>} Files by path */

/**
 * The page sends `start` once, and then one `step` for each `waiting`.
 * @typedef {{kind: 'start', module: WebAssembly.Module, words: string[]} |
 *     {kind: 'files', files: Files} |
 *     {kind: 'step', width: number, height: number, events: InputEvent[], spare?: ArrayBuffer}
 * } ToWorker
 */

/**
 * @typedef {object} WindowState
 * @property {string} title
 * @property {boolean} isFullscreen
 * @property {boolean} isUnsaved
 * @property {string} [clipboard] if there is new text for it
 * @property {{rgba: ArrayBuffer, width: number, height: number}} [frame] if one was drawn
 */

/**
 * @typedef {{kind: 'waiting', ms: number, state: WindowState} |
 *     {kind: 'text', text: string, isError: boolean} |
 *     {kind: 'saved', path: string, blob: Blob} |
 *     {kind: 'exit', status: number}
 * } FromWorker
 */

export {};
