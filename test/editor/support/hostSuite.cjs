// VS Code loads this file in the extension host and calls `run`.
const { writeFileSync } = require('node:fs');

exports.run = async () => {
  const { runner, selection, resultFile } = JSON.parse(process.env.MISHEARD_HOST_RUN);
  writeFileSync(resultFile, JSON.stringify(await require(runner).runMocha(selection)));
};
