// Shows the sidebar's frame at once, then starts Pyodide in a worker and Brython on the page, side by side.
function start(setup, firstMarker, bundle) {
	const root = document.documentElement;
	const say = (key, value) => (bundle.messages[setup.language][key] || bundle.messages.en[key]).replace('$1', () => value);
	const make = (tag, properties, ...children) => {
		const node = Object.assign(document.createElement(tag), properties);
		node.append(...children);
		return node;
	};
	const attempt = (action) => {
		try {
			return action();
		} catch (error) {
			return null;
		}
	};
	const stored = (key) => attempt(() => localStorage.getItem(key));
	const store = (key, text) => attempt(() => localStorage.setItem(key, text));
	const proxy = () => attempt(() => new URL(JSON.parse(stored('citeproof-settings')).proxy).href.replace(/\/$/, '')) || setup.proxy;

	const quiet = 'cdx-button cdx-button--weight-quiet';
	const settings = make('button', { id: 'citeproof-open-settings', className: quiet }, say('settings'));
	settings.dataset.action = 'settings';
	const close = make('button', { id: 'citeproof-close', className: quiet, ariaLabel: say('close'), onclick: () => toggle() }, '×');
	const handle = make('div', { id: 'citeproof-resize', role: 'separator', tabIndex: 0, ariaOrientation: 'vertical', ariaLabel: say('resize') });
	const status = make('div', { id: 'citeproof-status', role: 'status' });
	const notice = make('div', { id: 'citeproof-notice', role: 'alert' });
	const view = make('div', { id: 'citeproof-view', tabIndex: -1 });
	// The frame takes its side from the page; its content is in a language that we have.
	const frame = make('aside', { id: 'citeproof-sidebar', ariaLabel: say('title'), tabIndex: -1, hidden: true },
		make('div', { id: 'citeproof-panel', lang: setup.language, dir: say('direction') },
			make('div', { id: 'citeproof-head' }, make('h2', {}, say('title')), settings, close),
			notice, status, view, make('div', { id: 'citeproof-live', role: 'status' })), handle);
	document.head.append(make('style', {}, bundle.styles));
	document.body.append(frame);
	// The wiki's own styles for Codex widgets, where it has them.
	frame.classList.add('citeproof-plain');
	if (window.mw && mw.loader.getState('codex-styles')) {
		mw.loader.using('codex-styles').then(() => frame.classList.remove('citeproof-plain'));
	}

	// What the Brython side gets. Until it sets the two handlers, the last click and the worker's messages wait here.
	const host = { markerSelector: bundle.markerSelector, marker: firstMarker, byKeyboard: false, inbox: [], onMarker: null, onMessage: null };
	let worker = null;
	let step = 'step-proxy';
	let lastDeath = -Infinity;
	let mayPrecompile = true;

	function toggle(isAsked = true) {
		const hadFocus = frame.contains(document.activeElement);
		frame.hidden = !frame.hidden;
		root.classList.toggle('citeproof-open', !frame.hidden);
		store('citeproof-open', frame.hidden ? '' : '1');
		const link = document.querySelector('#citeproof-toggle a, a#citeproof-toggle');
		link.ariaExpanded = !frame.hidden;
		if (frame.hidden ? hadFocus : isAsked) {
			(frame.hidden ? link : frame).focus({ preventScroll: true });
		}
		// Skins fold their tabs on this.
		window.dispatchEvent(new Event('resize'));
	}

	function setWidth(wanted) {
		const width = Math.max(300, Math.min(wanted, Math.round(innerWidth * 0.6)));
		root.style.setProperty('--citeproof-width', width + 'px');
		Object.assign(handle, { ariaValueNow: width, ariaValueMin: 300, ariaValueMax: Math.max(300, Math.round(innerWidth * 0.6)) });
		return width;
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
		const port = new URL(proxy()).port;
		const command = 'citeproof serve' + (port && port !== '{{ default_port }}' ? ' --port ' + port : '') +
			(isWikimedia || location.origin === proxy() ? '' : ' --origin ' + location.origin);
		notice.replaceChildren(make('p', {}, say('proxy-unreachable', proxy())), make('pre', { dir: 'ltr' }, command),
			make('p', {}, say('proxy-permission')));
		notice.dataset.about = 'proxy';
	}

	function stopWorker() {
		if (worker) {
			worker.terminate();
		}
		worker = null;
		view.replaceChildren();
	}

	function fail(error) {
		stopWorker();
		step = null;
		frame.dataset.state = 'failed';
		status.replaceChildren(make('p', {}, say('start-failed', error.message || error)),
			make('button', { className: 'cdx-button', onclick: () => run() }, say('retry')));
	}

	// A worker that was running is started again, with the results that it saved; but not over and over.
	function lose(lost, error) {
		if (lost !== worker) {
			return;
		}
		if (step === 'step-start' && lost.isPrecompiled) {
			mayPrecompile = false;
			run();
		} else if (step || performance.now() - lastDeath < 30000) {
			fail(error || say('worker-died'));
		} else {
			lastDeath = performance.now();
			run(say('worker-restarted'));
		}
	}

	function startWorker(base, precompiled) {
		const own = new Worker(URL.createObjectURL(new Blob([ bundle.workerScript ], { type: 'text/javascript' })), { type: 'module' });
		const lock = 'citeproof-' + Math.random();
		worker = Object.assign(own, { isPrecompiled: !!precompiled });
		own.onerror = (error) => lose(own, error.message);
		own.onmessage = ({ data }) => {
			if (own !== worker) {
				return;
			}
			if (data.locked) {
				// A worker that is killed sends no event, but its lock comes free.
				navigator.locks.request(lock, () => lose(own));
			} else if (data.failed) {
				lose(own, data.failed);
			} else if (data.step) {
				showStep(data.step);
			} else if (host.onMessage) {
				host.onMessage(data);
			} else {
				host.inbox.push(data);
			}
		};
		own.postMessage({
			base, precompiled, lock, build: setup.build, hashes: bundle.runtimes.pyodide.files, files: bundle.worker,
			noDownload: say('download-failed', new URL(base).host),
			setup: JSON.stringify(Object.assign({ version: bundle.version, messages: bundle.messages }, setup))
		});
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

	async function run(remark) {
		stopWorker();
		notice.replaceChildren(...remark ? [ make('p', {}, remark) ] : []);
		notice.dataset.about = '';
		if (!attempt(() => new WebAssembly.Module(new Uint8Array([ 0, 97, 115, 109, 1, 0, 0, 0 ])))) {
			fail(say('no-webassembly'));
			return;
		}
		showStep('step-proxy');
		const served = await fetch(proxy() + '/gadget/runtimes').then((reply) => reply.json()).then((list) => [ ...list ])
			.catch(() => showProxyHelp() || []);
		const base = ({ package: name }) =>
			(served.includes(name) ? proxy() + '/gadget/runtimes/' : 'https://cdn.jsdelivr.net/npm/') + name + '/';
		// The precompiled library has no pinned hash, so it is taken only from this computer.
		const isPrecompiled = mayPrecompile && new URL(proxy()).hostname === 'localhost' &&
			served.includes(bundle.runtimes.pyodide.package + '/' + bundle.precompiled);
		try {
			showStep('step-download');
			startWorker(base(bundle.runtimes.pyodide), isPrecompiled ? bundle.precompiled : null);
			if (!host.onMessage) {
				await startPage(base(bundle.runtimes.brython));
			}
		} catch (error) {
			fail(error);
		}
	}

	Object.assign(host, {
		stored, store, setWidth, fail,
		toggle: () => toggle(),
		send: (text, file) => worker && worker.postMessage({ text, file: file instanceof Blob ? file : undefined }),
		ready: () => showStep(null),
		proxyHelp: (isNeeded) => (isNeeded ? showProxyHelp() : notice.dataset.about && notice.replaceChildren())
	});
	document.addEventListener('click', (event) => {
		const marker = event.target.closest(`${bundle.markerSelector}, [data-citeproof-tag]`);
		if (!marker || frame.hidden || event.ctrlKey || event.metaKey || event.shiftKey || marker.closest('.ve-ce-surface')) {
			return;
		}
		event.preventDefault();
		event.stopPropagation();
		Object.assign(host, { marker, byKeyboard: event.detail === 0 });
		if (step) {
			showStep(step);
		} else if (worker) {
			host.onMarker();
		}
	}, true);
	setWidth(parseInt(stored('citeproof-width') || stored('verifier_sidebar_width'), 10) || 400);
	toggle(setup.asked);
	run();
	return { toggle };
}
