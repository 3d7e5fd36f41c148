import { cross, dot, moved, normalized, patientPoint, scaled, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';

// The model heart lies in LPS with the centre of its mitral valve at the origin. A pose puts it in a patient.

const TO_APEX = normalized([0.62, -0.6, -0.5]);
const TO_SEPTUM = normalized(cross(TO_APEX, [0, 0, 1]));
const TO_ANTERIOR_WALL = cross(TO_SEPTUM, TO_APEX);
export const CARDIAC_AXES = [TO_APEX, TO_SEPTUM, TO_ANTERIOR_WALL] as const;

/** A place by its millimetres along each of the cardiac axes. */
export function cardiac(apical: number, septal: number, anterior: number): PatientPoint {
  const onAxis = patientPoint(...scaled(TO_APEX, apical));
  return moved(moved(onAxis, TO_SEPTUM, septal), TO_ANTERIOR_WALL, anterior);
}

export const LEFT_VENTRICLE = { apicalMm: 25, halfLengthMm: 62, radiusMm: 35 };

/** A place on the left ventricle. The angle is 0° on the anterior wall, 90° on the lateral and 180° on the inferior. */
export function onVentricle(apical: number, degrees: number, heightMm = 2): PatientPoint {
  const { apicalMm, halfLengthMm, radiusMm } = LEFT_VENTRICLE;
  const radius = radiusMm * Math.sqrt(Math.max(0, 1 - ((apical - apicalMm) / halfLengthMm) ** 2)) + heightMm;
  const angle = (degrees * Math.PI) / 180;
  return cardiac(apical, -radius * Math.sin(angle), radius * Math.cos(angle));
}

export interface Pose {
  origin: PatientPoint;
  /** Where the model's x, y and z point in the patient. */
  axes: readonly [Vec3, Vec3, Vec3];
  scale: number;
}

export function posed({ origin, axes, scale }: Pose, point: Vec3): PatientPoint {
  return axes.reduce((sum: PatientPoint, axis, n) => moved(sum, axis, scale * point[n]), origin);
}

export function unposed({ origin, axes, scale }: Pose, point: Vec3): PatientPoint {
  const offset = subtract(point, origin);
  return patientPoint(dot(axes[0], offset) / scale, dot(axes[1], offset) / scale, dot(axes[2], offset) / scale);
}

/** Right-handed axes with x along `x`, and y as near `y` as that allows. */
export function axesFrom(x: Vec3, y: Vec3): Pose['axes'] {
  const z = normalized(cross(x, y));
  return [normalized(x), normalized(cross(z, x)), z];
}
