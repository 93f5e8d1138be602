// Runs a 90-second command through the official TypeScript SDK, whose limit is 60
// seconds: once with progress that resets the limit, and once with none. The
// argument is the pith to start.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main() {
  const client = new Client({ name: "typescript", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.argv[2], args: ["mcp"], env: process.env }));
  const shell = async (label, args, options) => {
    const result = await client.callTool({ name: "shell", arguments: { timeout: 300, ...args } }, undefined, { timeout: 60_000, ...options });
    console.log(label, result.content[0].text.replaceAll("\n", " "));
  };
  const cmd = "echo begun; sleep 90; echo ended";
  await Promise.all([
    shell("with progress:", { cmd }, { resetTimeoutOnProgress: true, onprogress: () => {} }),
    shell("without:", { cmd }).then(() => shell("then:", { job: "1" })),
  ]);
  await client.close();
}

main();
