// The objects that AEM gives a script, over page, metadata and stepArgs.
// They are properties of the global object, so a script may declare the same names.
(function (global) {
  const nothing = () => {};

  // The second argument of get is a default, whose type the value takes, or a Java class.
  const mapOver = (values) => ({
    get(key, like) {
      const value = values[key];
      if (value === "") return like === undefined || typeof like === "function" ? null : like;
      if (typeof like === "boolean" || like === Boolean) return value.toLowerCase() === "true";
      if (typeof like === "number" || like === Number) return Number(value);
      return like === Date ? new Date(isNaN(value) ? value : Number(value)) : value;
    },
    containsKey: (key) => key in values,
    put(key, value) { values[key] = value; },
    remove(key) { delete values[key]; },
    keySet: () => Object.keys(values),
  });

  // A page and its jcr:content are one node, and nothing can be written to it.
  const own = (name) => String(name).replace(/^(\.\/)?(jcr:content\/)?/, "");
  const aliases = { "jcr:title": "title", "jcr:description": "description", "jcr:language": "language" };
  const read = (name) => page[own(name)] || page[aliases[own(name)] || own(name)];
  const isContent = (name) => own(name + "/") === "";
  const isPage = (path) => [payloadPath, page.path].includes(String(path).replace(/\/jcr:content\/?$/, ""));
  const property = (name) => ({
    getString: () => read(name),
    toString: () => read(name),
    getBoolean: () => read(name).toLowerCase() === "true",
    getLong: () => Number(read(name)),
    getDouble: () => Number(read(name)),
    getValue: () => property(name),
    getValues: () => read(name).split(",").map((item) => item.trim()).filter(Boolean).map((item) => ({ getString: () => item, toString: () => item })),
    remove: nothing,
  });
  const only = (ok, path) => {
    if (!ok) throw new Error("a script can read only its own page, not " + path);
    return node;
  };
  const node = {
    getPath: () => payloadPath,
    getName: () => payloadPath.split("/").pop(),
    hasProperty: (name) => read(name) !== "",
    getProperty: property,
    hasNode: isContent,
    getNode: (name) => only(isContent(name), name),
  };
  const getNode = (path) => only(isPage(path), path);
  global.jcrSession = { getNode, getItem: getNode, nodeExists: isPage, itemExists: isPage, save: nothing };
  global.workflowSession = global.graniteWorkflowSession = { getSession: () => jcrSession, adaptTo: () => jcrSession, updateWorkflowData: nothing };

  const data = mapOver(metadata);
  const getMetaDataMap = () => data;
  const getWorkflowData = () => workflowData;
  global.workflowData = global.graniteWorkflowData = { getMetaDataMap, getPayload: () => payloadPath, getPayloadType: () => "JCR_PATH" };
  const workflow = { getMetaDataMap, getWorkflowData, getInitiator: () => initiator };
  global.workItem = global.graniteWorkItem = { getMetaDataMap, getWorkflowData, getWorkflow: () => workflow };
  global.metaData = mapOver(stepArgs);
  global.args = stepArgs.PROCESS_ARGS ? stepArgs.PROCESS_ARGS.split(",") : [];
  global.task = { assignee: "", setCurrentAssignee(name) { this.assignee = name; }, setProperty: nothing, setName: nothing, setDescription: nothing };
  global.log = { trace: nothing, debug: nothing, info: nothing, warn: nothing, error: nothing, isDebugEnabled: () => false };
  global.importPackage = global.importClass = nothing;

  const isBlank = (text) => text == null || String(text).trim() === "";
  const isEmpty = (text) => text == null || text === "";
  const commons = { StringUtils: { isBlank, isEmpty, isNotBlank: (t) => !isBlank(t), isNotEmpty: (t) => !isEmpty(t), equals: (a, b) => a === b } };
  global.java = { lang: { String, Boolean, Long: Number, Integer: Number, Double: Number }, util: { Date } };
  global.javax = { jcr: { Session: nothing } };
  global.Packages = { java, javax, org: { apache: { commons: { lang: commons, lang3: commons } } } };

  // Java's methods of text.
  Object.defineProperties(String.prototype, {
    equals: { value(other) { return other != null && String(this) === String(other); } },
    equalsIgnoreCase: { value(other) { return other != null && this.toLowerCase() === String(other).toLowerCase(); } },
    contains: { value: String.prototype.includes },
    isEmpty: { value() { return this.length === 0; } },
    matches: { value(pattern) { return new RegExp("^(?:" + pattern + ")$").test(this); } },
  });
})(this);
