// One run of the program, in a worker. The page paces it: a step is sent when there is input or the
// program's deadline has come, and never before the last step was answered.

const MAX_EVENTS = 64; // in a step, as in window_web.c

/**
 * @typedef {object} Listener
 * @property {() => {width: number, height: number}} size of the picture to draw
 * @property {(state: import('./protocol.js').WindowState) => void} show
 * @property {(text: string, isError: boolean) => void} print
 * @property {(path: string, blob: Blob) => void} save
 * @property {(status: number) => void} exit
 */

export class Program {
    /**
     * @param {{script: string, module: WebAssembly.Module}} code the worker's address, and the C
     * @param {string[]} words the command line, without `fixel`
     * @param {import('./protocol.js').Files} files
     * @param {Listener} listener
     */
    constructor(code, words, files, listener) {
        this.words = words;
        this.listener = listener;
        this.hasWindow = false;
        this.isWaiting = false;
        this.timer = 0;
        /** @type {import('./protocol.js').InputEvent[]} */
        this.events = [];
        /** @type {ArrayBuffer | undefined} */
        this.spare = undefined;
        this.worker = new Worker(code.script);
        this.worker.onmessage = ({data}) => this.receive(data);
        this.worker.onerror = ({message}) => {
            listener.print(`fixel: stopped: ${message || 'this host forbids workers'}\n`, true);
            this.receive({kind: 'exit', status: 1});
        };
        this.addFiles(files);
        this.send({kind: 'start', module: code.module, words});
    }

    stop() {
        this.worker.onmessage = this.worker.onerror = null;
        this.worker.terminate();
        this.hasWindow = this.isWaiting = false;
        clearTimeout(this.timer);
    }

    /** @param {import('./protocol.js').Files} files */
    addFiles(files) {
        this.send({kind: 'files', files});
    }

    /** @param {import('./protocol.js').InputEvent} event */
    input(event) {
        // However slow a frame is, the pointer's moves must not pile up behind it.
        const last = this.events[this.events.length - 1];
        if (last && last.type === 'pointermove' && event.type === 'pointermove')
            this.events.pop();
        this.events.push(event);
        this.step();
    }

    step() {
        if (!this.isWaiting)
            return;
        const {spare} = this;
        clearTimeout(this.timer);
        this.isWaiting = false;
        this.spare = undefined;
        const events = this.events.splice(0, MAX_EVENTS);
        this.send({kind: 'step', ...this.listener.size(), events, spare}, spare ? [spare] : []);
    }

    /** @param {import('./protocol.js').FromWorker} message */
    receive(message) {
        if (message.kind === 'waiting') {
            this.hasWindow = this.isWaiting = true;
            // The next frame is begun first, so that it is drawn while this one is shown.
            if (message.ms <= 0 || this.events.length > 0)
                this.step();
            else if (message.ms < Infinity)
                this.timer = setTimeout(() => this.step(), Math.ceil(message.ms));
            this.listener.show(message.state);
            if (message.state.frame)
                this.spare = message.state.frame.rgba;
        } else if (message.kind === 'text') {
            this.listener.print(message.text, message.isError);
        } else if (message.kind === 'saved') {
            this.listener.save(message.path, message.blob);
        } else {
            this.stop();
            this.listener.exit(message.status);
        }
    }

    /**
     * @param {import('./protocol.js').ToWorker} message
     * @param {ArrayBuffer[]} moved
     */
    send(message, moved = []) {
        this.worker.postMessage(message, moved);
    }
}
