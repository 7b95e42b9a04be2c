import VaultEnvironment
import VaultText

extension ProjectFile {
    package static let sectionKeys = ["use", "vars", "files", "require"]
    package static let topKeys = ["default", "environments"] + sectionKeys

    /// `path` is for messages.
    package init(parsing text: Bytes, path: String) throws(ProjectError) {
        self.path = path
        let documents: [YAMLNode]
        do { documents = try YAMLReader.documents(in: text, within: Self.limits).filter { !$0.isNull } } catch {
            throw fault(error.cause, line: error.line)
        }
        guard let root = documents.first else { throw fault("the file is empty", line: 1) }
        guard documents.count == 1 else { throw fault("a second document starts here", line: documents[1].line) }
        top = try section(root, called: "the file", keys: Self.topKeys)
        for pair in try pairs(of: root["environments"], called: "environments") {
            guard sections.count < Self.mostEnvironments else {
                throw fault("a project has at most \(Self.mostEnvironments) environments", line: pair.line)
            }
            let name = try environmentName(pair.key, line: pair.line)
            sections.append((name, try section(pair.value, called: name, keys: Self.sectionKeys)))
        }
        if let node = root["default"] {
            let name = try environmentName(scalar(node, called: "default"), line: node.line)
            if sections.isEmpty { sections = [(name, Section())] }
            guard sections.contains(where: { $0.name == name }) else {
                throw fault("the default, \(name), is not one of the environments", line: node.line)
            }
            defaultName = name
        }
        if sections.isEmpty { try refusePlaceholders() }
    }

    private func section(_ node: YAMLNode, called what: String, keys: [String]) throws(ProjectError) -> Section {
        for pair in try pairs(of: node, called: what) where !keys.contains(pair.key) {
            throw .unknownKey(Place(path: path, line: pair.line), key: pair.key, known: keys)
        }
        let section = Section(
            use: try items(of: node["use"], called: "use"), vars: try bindings(of: node["vars"], called: "vars"),
            files: try bindings(of: node["files"], called: "files"),
            require: try items(of: node["require"], called: "require"))
        if let extra = section.use.dropFirst(Self.mostSelectors).first {
            throw .malformed(extra.place, cause: "use has at most \(Self.mostSelectors) selectors")
        }
        if let extra = section.files.dropFirst(Self.mostFiles).first {
            throw .malformed(extra.place, cause: "files has at most \(Self.mostFiles) variables")
        }
        for item in section.use {
            guard case .assignment(let name, _) = try? VariableSelector(item.text) else { continue }
            try checkVariableName(name, line: item.place.line)
        }
        for item in section.require { try checkVariableName(item.text, line: item.place.line) }
        for binding in section.vars {
            do { _ = try ComposedValue(Bytes(binding.text.utf8)) } catch {
                throw fault("\(binding.name): \(error.causeWithoutLine)", line: binding.place.line)
            }
        }
        let names = Set(section.vars.map(\.name))
        for file in section.files {
            guard !file.text.isEmpty else { throw fault("\(file.name) needs a reference", line: file.place.line) }
            if names.contains(file.name) { throw fault("\(file.name) is in vars too", line: file.place.line) }
        }
        return section
    }

    private func pairs(of node: YAMLNode?, called what: String) throws(ProjectError) -> [YAMLNode.Pair] {
        guard let node, !node.isNull else { return [] }
        guard let pairs = node.pairs else {
            throw fault("\(what) takes lines of the form `key: value`", line: node.line)
        }
        return pairs
    }

    /// One item needs no brackets.
    private func items(of node: YAMLNode?, called what: String) throws(ProjectError) -> [Item] {
        guard let node, !node.isNull else { return [] }
        return try (node.items ?? [node]).map { item throws(ProjectError) in
            let text = try scalar(item, called: "an item of \(what)")
            guard !text.isEmpty else { throw fault("an item of \(what) is empty", line: item.line) }
            return Item(text: text, place: Place(path: path, line: item.line))
        }
    }

    private func bindings(of node: YAMLNode?, called what: String) throws(ProjectError) -> [Binding] {
        try pairs(of: node, called: what).map { pair throws(ProjectError) in
            guard !pair.value.followsNoColon else {
                throw fault(
                    "between braces, write `NAME: value`, with quotes around a value that holds a comma",
                    line: pair.line)
            }
            try checkVariableName(pair.key, line: pair.line)
            let text = try scalar(pair.value, called: pair.key)
            return Binding(name: pair.key, text: text, place: Place(path: path, line: pair.line))
        }
    }

    private func scalar(_ node: YAMLNode, called what: String) throws(ProjectError) -> String {
        guard let text = node.text else {
            throw fault("\(what) is a list or a map, not text; put quotes around it if it is text", line: node.line)
        }
        // `!important` would be read as a tag and an empty value.
        guard node.tag == nil || node.tag == "tag:yaml.org,2002:str" else {
            throw fault("\(what) starts with !, which YAML reads as a tag; put quotes around it", line: node.line)
        }
        return text
    }

    private func environmentName(_ name: String, line: Int) throws(ProjectError) -> String {
        guard Self.isEnvironmentName(name) else {
            throw fault("an environment's name is a letter or a digit, and then those, _, . and -", line: line)
        }
        return name
    }

    private func checkVariableName(_ name: String, line: Int) throws(ProjectError) {
        guard !name.isEmpty, name.unicodeScalars.allSatisfy(Self.isInVariableName) else {
            throw fault("a variable's name holds only letters, digits, _, ., -, [ and ]", line: line)
        }
        guard !Self.isReserved(name) else {
            throw fault("a project cannot set \(name), which changes how programs run", line: line)
        }
    }

    private func refusePlaceholders() throws(ProjectError) {
        var texts = top.use.map { ($0.text, $0.place) } + top.files.map { ($0.text, $0.place) }
        for binding in top.vars {
            texts += ((try? ComposedValue(Bytes(binding.text.utf8)))?.references ?? []).map { ($0, binding.place) }
        }
        for (text, place) in texts where ProjectEnvironment.placeholder(in: Bytes(text.utf8)[...]) != nil {
            throw .malformed(place, cause: "$env needs `environments` or a `default`")
        }
    }

    private func fault(_ cause: String, line: Int) -> ProjectError {
        .malformed(Place(path: path, line: line), cause: cause)
    }
}
