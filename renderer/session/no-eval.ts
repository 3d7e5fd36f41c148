import * as z from 'zod';

// zod would probe for `eval`, which the content security policy forbids and reports. Import this first.
z.config({ jitless: true });
