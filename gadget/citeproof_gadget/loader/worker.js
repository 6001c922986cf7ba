// Runs in the worker: starts Pyodide from files that match their hashes, and hands over to Python.
self.onmessage = async ({ data: { base, hashes, files, messages } }) => {
	const plainFetch = self.fetch;
	try {
		const downloads = new Map(await Promise.all(Object.entries(hashes).map(async ([ name, integrity ]) => {
			const reply = await plainFetch(base + name, { integrity }).catch(() => {
				throw new Error(JSON.parse(messages)['download-failed'].replace('$1', new URL(base).host));
			});
			return [ base + name, await reply.blob() ];
		})));
		self.postMessage({ step: 'step-start' });
		// Pyodide does not notice when this fails.
		await WebAssembly.compile(new Uint8Array([ 0, 97, 115, 109, 1, 0, 0, 0 ]));
		const load = (name) => import(URL.createObjectURL(new Blob([ downloads.get(base + name) ], { type: 'text/javascript' })));
		const [ { loadPyodide }, core ] = await Promise.all([ load('pyodide.mjs'), load('pyodide.asm.mjs') ]);
		self.fetch = async (url) => new Response(downloads.get(String(url)), { headers: { 'content-type': 'application/wasm' } });
		const pyodide = await loadPyodide({ indexURL: base, createPyodideModule: core.default });
		self.fetch = plainFetch;
		for (const [ path, source ] of Object.entries(files)) {
			pyodide.FS.mkdirTree('/home/pyodide/' + path.replace(/\/[^/]*$/, ''));
			pyodide.FS.writeFile('/home/pyodide/' + path, source);
		}
		pyodide.pyimport('citeproof_gadget.worker.main').main(messages);
	} catch (error) {
		self.postMessage({ failed: error.message });
	}
};
