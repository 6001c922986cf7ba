// Runs in the worker: starts Pyodide from files that match their hashes, and hands over to Python.
self.onmessage = async ({ data: { base, precompiled, lock, build, hashes, files, noDownload, setup } }) => {
	const plainFetch = self.fetch;
	const fail = (error) => self.postMessage({ failed: error.message || String(error) });
	const get = (name, integrity) => plainFetch(base + name, { integrity }).then((reply) => (reply.ok ? reply : Promise.reject()));
	if (navigator.locks) {
		navigator.locks.request(lock, () => new Promise(() => self.postMessage({ locked: true })));
	}
	try {
		// Pyodide is handed the replies themselves, so that the browser can reuse the WebAssembly that it compiled.
		const replies = new Map(await Promise.all(Object.entries(hashes).map(async ([ name, integrity ]) => {
			const faster = precompiled && name === 'python_stdlib.zip' && await get(precompiled).catch(() => null);
			return [ base + name, faster || await get(name, integrity).catch(() => Promise.reject(noDownload)) ];
		})));
		self.postMessage({ step: 'step-start' });
		const load = async (name) => import(URL.createObjectURL(new Blob([ await replies.get(base + name).blob() ], { type: 'text/javascript' })));
		const [ { loadPyodide }, core ] = await Promise.all([ load('pyodide.mjs'), load('pyodide.asm.mjs') ]);
		self.fetch = async (url) => replies.get(String(url));
		const pyodide = await loadPyodide({ indexURL: base, createPyodideModule: core.default });
		self.fetch = plainFetch;
		self.addEventListener('unhandledrejection', ({ reason }) => reason && reason.pyodide_fatal_error && fail(reason));

		// Our own modules are compiled once for each build, where the browser lets us keep them.
		const { FS } = pyodide;
		const write = (path, content) => {
			FS.mkdirTree(path.replace(/\/[^/]*$/, ''));
			FS.writeFile(path, content);
			FS.utime(path, 0, 0);
		};
		const cache = self.caches && await caches.open('citeproof-bytecode').catch(() => null);
		const address = location.origin + '/citeproof-bytecode';
		const kept = cache && await cache.match(address).then((reply) => reply.headers.get('etag') === build && reply.formData()).catch(() => null);
		for (const [ path, source ] of Object.entries(files)) {
			write('/home/pyodide/' + path, source);
		}
		await Promise.all([ ...kept || [] ].map(async ([ path, file ]) => write(path, new Uint8Array(await file.arrayBuffer()))));
		pyodide.pyimport('sys').dont_write_bytecode = false;
		const compiled = pyodide.pyimport('citeproof_gadget.worker.main').main(setup);
		if (cache && !kept) {
			const form = new FormData();
			compiled.toJs().forEach((path) => form.append(path, new Blob([ FS.readFile(path) ])));
			cache.put(address, new Response(form, { headers: { etag: build } })).catch(() => null);
		}
	} catch (error) {
		fail(error);
	}
};
