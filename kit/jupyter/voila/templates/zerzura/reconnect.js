// A phone that sleeps or leaves the network loses its connection, and then its kernel. Once the app can be reached
// again the page reloads, and its desk carries on from the autosave.

const PAUSE = 2000; // milliseconds between looks

const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
let wasConnected = false;
let wasCutOff = false;

async function isLost() {
  const answer = await fetch(`${baseUrl}api/kernels/${kernelId}`, { signal: AbortSignal.timeout(2 * PAUSE) });
  if (!answer.ok) return answer.status === 404;
  const connected = (await answer.json()).connections > 0 && !document.querySelector(".zz-gone");
  const lost = wasCutOff && !connected; // twice running, as a connection may come back by itself
  wasConnected ||= connected;
  wasCutOff = wasConnected && !connected;
  return lost;
}

async function look() {
  if (!document.hidden && (await isLost().catch(() => false))) location.reload();
  else setTimeout(look, PAUSE);
}

look();
