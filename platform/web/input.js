// The keyboard, the pointer and the wheel, as the program's events.

/** @typedef {(event: import('./protocol.js').InputEvent) => void} Emit */

const PIXELS_A_NOTCH = 100;
const BUTTON_BITS = [1, 4, 2]; // left, middle and right, in PointerEvent.buttons

/** @param {KeyboardEvent | MouseEvent} event */
function modifiers(event) {
    const isAltGraph = event.getModifierState('AltGraph'); // which Windows reports as Ctrl+Alt
    return {
        shift: event.shiftKey,
        ctrl: (event.ctrlKey || event.metaKey) && !isAltGraph,
        alt: event.altKey && !isAltGraph,
    };
}

/**
 * On a layout with no Latin letters, goes by the key's place.
 * @param {KeyboardEvent} event
 */
function keyName({key, code}) {
    if (key === '?')
        return '/';
    return /[^ -~]/.test(key) ? code.replace(/^Key/, '') : key;
}

/**
 * The browser keeps every chord and function key that the program has no use for.
 * @param {KeyboardEvent} event
 */
function isOurs(event) {
    const {ctrl, alt} = modifiers(event);
    if (ctrl)
        return /^([cszy+=-]|ArrowLeft|ArrowRight|Shift)$/i.test(keyName(event));
    if (alt)
        return /^(Enter|Shift)$/.test(event.key);
    return !/^F\d/.test(event.key) || /^F(1|5|11|12)$/.test(event.key);
}

/** @type {(canvas: HTMLCanvasElement, emit: Emit) => void} */
export function listenToKeys(canvas, emit) {
    /** @type {Map<string, string>} a key goes up as what it went down as, whatever Shift did */
    const held = new Map();
    let followsEscape = false;
    canvas.addEventListener('keydown', event => {
        const leaves = followsEscape && event.key === 'Tab';
        followsEscape = event.key === 'Escape' || (followsEscape && event.key === 'Shift');
        if (leaves || !isOurs(event))
            return;
        event.preventDefault();
        const key = held.get(event.code) || keyName(event);
        held.set(event.code, key);
        emit({type: 'keydown', key, repeat: event.repeat, ...modifiers(event)});
    });
    canvas.addEventListener('keyup', event => {
        emit({type: 'keyup', key: held.get(event.code), ...modifiers(event)});
        held.delete(event.code);
    });
    canvas.addEventListener('blur', () => {
        held.clear();
        emit({type: 'blur'});
    });
}

/** @type {(canvas: HTMLCanvasElement, emit: Emit) => void} */
export function listenToPointer(canvas, emit) {
    let buttons = 0;
    /** @param {PointerEvent} event */
    function follow(event) {
        if (!event.isPrimary)
            return;
        if (event.type === 'pointerdown')
            canvas.setPointerCapture(event.pointerId);
        const box = canvas.getBoundingClientRect();
        const where = {
            x: Math.floor((event.clientX - box.left) * canvas.width / box.width),
            y: Math.floor((event.clientY - box.top) * canvas.height / box.height),
            ...modifiers(event),
        };
        if (event.type !== 'pointercancel')
            emit({type: 'pointermove', ...where});
        // A second button is reported as a move, so each is followed by its bit.
        BUTTON_BITS.forEach((bit, button) => {
            if ((buttons ^ event.buttons) & bit)
                emit({type: event.buttons & bit ? 'pointerdown' : 'pointerup', button, ...where});
        });
        buttons = event.buttons;
    }
    canvas.onpointerdown = canvas.onpointermove = follow;
    canvas.onpointerup = canvas.onpointercancel = follow;
    canvas.oncontextmenu = event => event.preventDefault();

    let turned = 0; // a touchpad turns by small parts of a notch
    canvas.addEventListener('wheel', event => {
        event.preventDefault();
        const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
        turned -= isInPixels ? event.deltaY / PIXELS_A_NOTCH : Math.sign(event.deltaY);
        const notches = Math.round(turned);
        turned -= notches;
        if (notches)
            emit({type: 'wheel', notches, ...modifiers(event)});
    }, {passive: false});
}
