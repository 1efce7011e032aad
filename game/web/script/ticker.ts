// A worker that sends the page a message more often than the game ticks. A browser slows a hidden
// page's own timers to one a second, and does not slow a worker's.

const INTERVAL_MILLISECONDS = 8;

setInterval(() => postMessage(null), INTERVAL_MILLISECONDS);
