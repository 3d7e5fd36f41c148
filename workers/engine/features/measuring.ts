import type { measuringContract } from '../../../core/contract/measuring';
import type { Handlers } from '../../../core/contract/method';
import type { Session } from '../session';

export const measuringHandlers: Handlers<typeof measuringContract, Session> = {
  putMeasurement: (measurement, { study }) => {
    const { measurements } = study.work;
    const at = measurements.findIndex(({ id }) => id === measurement.id);
    study.commit({
      label: 'Measure',
      work: { measurements: at < 0 ? [...measurements, measurement] : measurements.with(at, measurement) },
    });
  },

  removeMeasurement: ({ id }, { study }) => {
    const measurements = study.work.measurements.filter((each) => each.id !== id);
    study.commit({ label: 'Delete measurement', work: { measurements } });
  },
};
