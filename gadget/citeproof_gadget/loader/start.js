// Shows the sidebar's frame at once, then starts Pyodide in a worker and Brython on the page, side by side.
function start(setup, firstMarker, bundle) {
	const say = (key, value) => bundle.messages[key].replace('$1', value);
	const make = (tag, properties, ...children) => {
		const node = Object.assign(document.createElement(tag), properties);
		node.append(...children);
		return node;
	};
	const close = make('button', { className: 'citeproof-close', ariaLabel: say('close'), onclick: () => toggle() }, '×');
	const status = make('div', { id: 'citeproof-status', role: 'status' });
	const notice = make('div', { id: 'citeproof-notice', role: 'alert' });
	const frame = make('aside', { id: 'citeproof-sidebar', ariaLabel: say('title'), lang: 'en', dir: 'ltr', hidden: true },
		make('header', {}, make('strong', {}, say('title')), close), notice, status,
		make('div', { id: 'citeproof-view', ariaLive: 'polite' }));
	document.head.append(make('style', {}, bundle.styles));
	document.body.append(frame);

	// What the Brython side gets. Until it sets the two handlers, the last click and the worker's messages wait here.
	const host = { setup, markerSelector: bundle.markerSelector, marker: null, inbox: [], onMarker: null, onMessage: null };
	let worker = null;
	let step = 'step-proxy';

	function toggle() {
		frame.hidden = !frame.hidden;
		document.documentElement.classList.toggle('citeproof-open', !frame.hidden);
	}

	function showStep(key) {
		const steps = [ 'step-proxy', 'step-download', 'step-start', 'step-article' ];
		step = key;
		frame.dataset.state = key ? 'starting' : 'ready';
		status.replaceChildren(...key ? [
			make('progress', { max: steps.length, value: steps.indexOf(key), ariaLabel: say(key) }),
			make('p', {}, say(key)),
			host.marker ? make('p', {}, say('click-kept', host.marker.textContent.trim())) : ''
		] : []);
	}

	function showProxyHelp() {
		const isWikimedia = /\.?wik[a-z]+\.org$/.test(location.hostname);
		const port = new URL(setup.proxy).port;
		const command = 'citeproof serve' + (port && port !== '{{ default_port }}' ? ' --port ' + port : '') +
			(isWikimedia || location.origin === setup.proxy ? '' : ' --origin ' + location.origin);
		notice.replaceChildren(make('p', {}, say('proxy-unreachable', setup.proxy)), make('pre', {}, command),
			make('p', {}, say('proxy-permission')));
	}

	function fail(error) {
		if (worker) {
			worker.terminate();
		}
		step = null;
		frame.dataset.state = 'failed';
		document.getElementById('citeproof-view').replaceChildren();
		status.replaceChildren(make('p', {}, say('start-failed', error.message || error)),
			make('button', { className: 'citeproof-button', onclick: run }, say('retry')));
	}

	function choose(marker) {
		host.marker = marker;
		if (step) {
			showStep(step);
		} else if (host.onMarker) {
			host.onMarker();
		}
	}

	function startWorker(base) {
		worker = new Worker(URL.createObjectURL(new Blob([ bundle.workerScript ], { type: 'text/javascript' })), { type: 'module' });
		worker.onerror = fail;
		worker.onmessage = ({ data }) => {
			if (data.failed) {
				fail(data.failed);
			} else if (data.step) {
				showStep(data.step);
			} else if (host.onMessage) {
				host.onMessage(data);
			} else {
				host.inbox.push(data);
			}
		};
		worker.postMessage({ base, hashes: bundle.runtimes.pyodide.files, files: bundle.worker, messages: JSON.stringify(bundle.messages) });
	}

	async function startPage(base) {
		await new Promise((resolve, reject) => document.head.append(make('script', {
			src: base + 'brython.min.js', integrity: bundle.runtimes.brython.files['brython.min.js'], crossOrigin: 'anonymous',
			onload: resolve, onerror: () => reject(say('download-failed', new URL(base).host))
		})));
		const brython = window.__BRYTHON__;
		brython.use_VFS = true;
		brython.VFS = {};
		for (const [ path, source ] of Object.entries(bundle.page)) {
			const name = path.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');
			brython.VFS[name] = [ '.py', source, [], ...path.endsWith('__init__.py') ? [ 1 ] : [] ];
		}
		window.citeproofHost = host;
		brython.runPythonSource('from citeproof_gadget.page.main import main\nmain()', { id: 'citeproof', indexeddb: false });
	}

	async function run() {
		notice.replaceChildren();
		showStep('step-proxy');
		const served = await fetch(setup.proxy + '/gadget/runtimes').then((reply) => reply.json()).then((list) => [ ...list ])
			.catch(() => showProxyHelp() || []);
		const base = ({ package: name }) =>
			(served.includes(name) ? setup.proxy + '/gadget/runtimes/' : 'https://cdn.jsdelivr.net/npm/') + name + '/';
		try {
			showStep('step-download');
			startWorker(base(bundle.runtimes.pyodide));
			if (!host.onMessage) {
				await startPage(base(bundle.runtimes.brython));
			}
		} catch (error) {
			fail(error);
		}
	}

	host.send = (text) => worker.postMessage(text);
	host.ready = () => showStep(null);
	host.proxyHelp = (isNeeded) => (isNeeded ? showProxyHelp() : notice.replaceChildren());
	document.addEventListener('click', (event) => {
		const marker = event.target.closest(bundle.markerSelector);
		if (marker && !frame.hidden && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
			event.preventDefault();
			event.stopPropagation();
			choose(marker);
		}
	}, true);
	host.marker = firstMarker;
	toggle();
	run();
	return { toggle };
}
