import type { Perceptron, ScoringModel } from '../../../workers/cardiac/tracking/scoring-model';
import { joinExamples, rescore, routeExamples, sectionExamples } from './examples';
import type { Lesson, LinkedLesson } from './examples';
import { fitPerceptron } from './perceptron';

const SECTION = { units: 32, draws: 500_000, decay: 0.0003, noise: 0.45 };
const JOIN = { units: 16, draws: 150_000, decay: 0.01, noise: 0.5 };
const OSTIUM = { units: 8, draws: 40_000, decay: 0.015, noise: 0.6 };
const ROUTE = { units: 16, draws: 400_000, decay: 0.01, noise: 0.55 };

/** Gives a part of the model, fitted on all the lessons but those of the folds that are left out. */
type Fitter<Part> = (leftOut: number[]) => Part;

export function sectionFitter(lessons: readonly Omit<Lesson, 'pieces'>[]): Fitter<Perceptron> {
  const fitted = new Map<string, Perceptron>();
  return (leftOut) => {
    const key = leftOut.toSorted().join();
    const section =
      fitted.get(key) ??
      fitPerceptron(lessons.filter(({ fold }) => !leftOut.includes(fold)).flatMap(sectionExamples), SECTION);
    fitted.set(key, section);
    return section;
  };
}

export function modelFitter(
  all: readonly LinkedLesson[],
  sectionWithout: Fitter<Perceptron>,
): Fitter<Omit<ScoringModel, 'network'>> {
  return (leftOut) => {
    const lessons = all.filter(({ fold }) => !leftOut.includes(fold));
    // The later stages learn how far to trust the sections' scores, so they must see those of an unseen patient.
    for (const lesson of lessons) rescore(lesson, sectionWithout([...leftOut, lesson.fold]));
    const joins = lessons.map(joinExamples);
    const [join, ostium] = [joins.flatMap((each) => each.join), joins.flatMap((each) => each.ostium)];
    const model = {
      section: sectionWithout(leftOut),
      join: fitPerceptron(join, JOIN),
      ostium: fitPerceptron(ostium, OSTIUM),
    };
    const routes = lessons.flatMap((lesson) => routeExamples(lesson, model));
    return { ...model, route: fitPerceptron(routes, ROUTE) };
  };
}
