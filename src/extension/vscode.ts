// Import the editor's API from here. A bundle asks the editor for it, and copies its hundreds of
// members, once for each file that imports it directly, which would be most of activation.
export * from 'vscode';
