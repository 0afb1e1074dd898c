import { render } from 'preact';
import '../media/report/standalone.css';
import '../media/report/page.css';
import '../media/report/views.css';
import '../media/report/utterances.css';
import '../media/report/alignment.css';
import '../media/report/audio.css';
import '../media/report/speakers.css';
import '../media/report/transcript.css';
import { App } from './app.tsx';
import { connectToEditor } from './data/editorSource.ts';
import { readSnapshot } from './data/fileSource.ts';

const snapshot = document.getElementById('snapshot')?.textContent;

render(
  <App
    source={snapshot ? readSnapshot(snapshot) : connectToEditor()}
    isTranscriptEditor={document.body.classList.contains('transcript-editor')}
  />,
  document.body.appendChild(document.createElement('main')),
);
