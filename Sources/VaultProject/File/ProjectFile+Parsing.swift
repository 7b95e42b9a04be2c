import VaultEnvironment
import VaultText

extension ProjectFile {
    package static let sectionKeys = ["use", "vars", "files", "require", "extends", "omit"]
    package static let topKeys = ["default", "environments", "use", "vars", "files", "require", "optional"]

    /// `path` is for messages.
    package init(parsing text: Bytes, path: String) throws(ProjectError) {
        self.path = path
        let documents: [YAMLNode]
        do { documents = try YAMLReader.documents(in: text, within: Self.limits).filter { !$0.isNull } } catch {
            throw fault(error.cause, line: error.line)
        }
        guard let root = documents.first else { throw fault("the file is empty", line: 1) }
        guard documents.count == 1 else { throw fault("a second document starts here", line: documents[1].line) }
        top = try section(root, of: nil)
        optional = try names(in: root["optional"], called: "optional", of: nil)
        for pair in try pairs(of: root["environments"], called: "environments") {
            guard sections.count < Self.mostEnvironments else {
                throw fault("a project has at most \(Self.mostEnvironments) environments", line: pair.line)
            }
            let name = try environmentName(pair.key, line: pair.line)
            sections.append((name, try section(pair.value, of: name)))
            if let base = pair.value["extends"] {
                let text = try environmentName(scalar(base, called: "extends"), line: base.line)
                bases[name] = Item(text: text, place: Place(path: path, line: base.line), owner: name)
            }
        }
        try checkBases()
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

    private func checkBases() throws(ProjectError) {
        let known = environmentNames
        for name in known {
            guard let base = bases[name] else { continue }
            guard known.contains(base.text) else { throw .unknownBase(base.place, base: base.text, known: known) }
            let above = lineage(of: name).dropLast()
            guard Set(above + [name]).count == above.count + 1 else {
                throw .malformed(base.place, cause: "extends leads from \(name) into a circle")
            }
            guard above.count <= Self.mostBases else {
                throw .malformed(base.place, cause: "extends goes at most \(Self.mostBases) environments deep")
            }
        }
    }

    /// `owner` is nil for the top of the file.
    private func section(_ node: YAMLNode, of owner: String?) throws(ProjectError) -> Section {
        let keys = owner == nil ? Self.topKeys : Self.sectionKeys
        for pair in try pairs(of: node, called: owner ?? "the file") where !keys.contains(pair.key) {
            throw .unknownKey(Place(path: path, line: pair.line), key: pair.key, known: keys)
        }
        let section = Section(
            use: try items(of: node["use"], called: "use", of: owner),
            vars: try bindings(of: node["vars"], areFiles: false, of: owner),
            files: try bindings(of: node["files"], areFiles: true, of: owner),
            require: try names(in: node["require"], called: "require", of: owner),
            omit: try names(in: node["omit"], called: "omit", of: owner))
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

    private func names(in node: YAMLNode?, called what: String, of owner: String?) throws(ProjectError) -> [Item] {
        let names = try items(of: node, called: what, of: owner)
        for name in names { try checkVariableName(name.text, line: name.place.line) }
        return names
    }

    /// One item needs no brackets.
    private func items(of node: YAMLNode?, called what: String, of owner: String?) throws(ProjectError) -> [Item] {
        guard let node, !node.isNull else { return [] }
        return try (node.items ?? [node]).map { item throws(ProjectError) in
            let text = try scalar(item, called: "an item of \(what)")
            guard !text.isEmpty else { throw fault("an item of \(what) is empty", line: item.line) }
            return Item(text: text, place: Place(path: path, line: item.line), owner: owner)
        }
    }

    private func bindings(of node: YAMLNode?, areFiles: Bool, of owner: String?) throws(ProjectError) -> [Binding] {
        try pairs(of: node, called: areFiles ? "files" : "vars").map { pair throws(ProjectError) in
            guard !pair.value.followsNoColon else {
                throw fault(
                    "between braces, write `NAME: value`, with quotes around a value that holds a comma",
                    line: pair.line)
            }
            try checkVariableName(pair.key, line: pair.line)
            let text = try scalar(pair.value, called: pair.key)
            return Binding(
                name: pair.key, text: text, place: Place(path: path, line: pair.line), owner: owner, isFile: areFiles)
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
        if let cause = Self.fault(inVariableName: name) { throw fault(cause, line: line) }
    }

    /// Why a project cannot have a variable of that name.
    package static func fault(inVariableName name: String) -> String? {
        guard !name.isEmpty, name.unicodeScalars.allSatisfy(isInVariableName) else {
            return "a variable's name holds only letters, digits, _, ., -, [ and ]"
        }
        return isReserved(name) ? "a project cannot set \(name), which changes how programs run" : nil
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
