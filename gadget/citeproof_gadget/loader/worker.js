// Runs in the worker: starts Pyodide from files that match their hashes, and hands over to Python.
self.onmessage = async ({ data: { base, precompiled, lock, hashes, files, noDownload, setup } }) => {
	const plainFetch = self.fetch;
	const fail = (error) => self.postMessage({ failed: error.message || String(error) });
	const get = (name, integrity) => plainFetch(base + name, { integrity }).then((reply) => (reply.ok ? reply.blob() : Promise.reject()));
	if (navigator.locks) {
		navigator.locks.request(lock, () => new Promise(() => self.postMessage({ locked: true })));
	}
	try {
		const downloads = new Map(await Promise.all(Object.entries(hashes).map(async ([ name, integrity ]) => {
			const faster = precompiled && name === 'python_stdlib.zip' && await get(precompiled).catch(() => null);
			return [ base + name, faster || await get(name, integrity).catch(() => Promise.reject(noDownload)) ];
		})));
		self.postMessage({ step: 'step-start' });
		const load = (name) => import(URL.createObjectURL(new Blob([ downloads.get(base + name) ], { type: 'text/javascript' })));
		const [ { loadPyodide }, core ] = await Promise.all([ load('pyodide.mjs'), load('pyodide.asm.mjs') ]);
		self.fetch = async (url) => new Response(downloads.get(String(url)), { headers: { 'content-type': 'application/wasm' } });
		const pyodide = await loadPyodide({ indexURL: base, createPyodideModule: core.default });
		self.fetch = plainFetch;
		self.addEventListener('unhandledrejection', ({ reason }) => reason && reason.pyodide_fatal_error && fail(reason));
		for (const [ path, source ] of Object.entries(files)) {
			pyodide.FS.mkdirTree('/home/pyodide/' + path.replace(/\/[^/]*$/, ''));
			pyodide.FS.writeFile('/home/pyodide/' + path, source);
		}
		pyodide.pyimport('citeproof_gadget.worker.main').main(setup);
	} catch (error) {
		fail(error);
	}
};
