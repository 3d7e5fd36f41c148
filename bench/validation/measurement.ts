/**
 * Prints the figures for lumen and stenosis in docs/validation.md. Build first.
 * `npx tsx bench/validation/measurement.ts real` uses the hearts in `OSTIUM_PUBLIC_SCANS`, and the chests in `OSTIUM_TEST_DATA`.
 * `npx tsx bench/validation/measurement.ts [PHANTOM...]` simulates 34 diseased and 34 healthy hearts, or those of the
 * seeds or the folders from `ostium phantom` that are named, and tracks them with no click.
 *
 *   --true-lines    reads phantoms along their true centrelines instead
 *   --trees FOLDER  takes NAME.json from there as the tree on the corrected copy, as it does a scan's own tree.json
 *   --cache FOLDER  keeps each corrected and tracked scan for the next run
 *   --left-out      reads each phantom with the one network that was not fitted on it, as the real hearts always are
 *   --plot FILE     draws the Bland-Altman plot
 */
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { range } from 'd3-array';
import { leftOut } from './stenosis/folds';
import { validateRealHearts } from './stenosis/real';
import { validateSimulated } from './stenosis/simulated';
import { openSimulated, openSubject, realChests } from './stenosis/subjects';
import { realHearts } from './tracking/cases';

const HELD_OUT = [...range(6001, 6035), ...range(6101, 6135)].map(String);

const { values, positionals } = parseArgs({
  options: {
    'true-lines': { type: 'boolean' },
    trees: { type: 'string' },
    cache: { type: 'string' },
    'left-out': { type: 'boolean' },
    plot: { type: 'string' },
  },
  allowPositionals: true,
});

if (positionals[0] === 'real') {
  await validateRealHearts([...realHearts(), ...realChests()], (folder) => openSubject(folder, values));
} else {
  const hearts = (positionals.length > 0 ? positionals : HELD_OUT).map((source) => async () => {
    const { subject, alongTrueLines, lesions } = await openSimulated(source, values);
    const chosen = values['true-lines'] ? alongTrueLines : subject;
    return { name: basename(source), subject: values['left-out'] ? leftOut(chosen, source) : chosen, lesions };
  });
  const plot = await validateSimulated(hearts);
  if (values.plot) writeFileSync(values.plot, plot);
}
// The idle threads would keep the process alive.
process.exit();
