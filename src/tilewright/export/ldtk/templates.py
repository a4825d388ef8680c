"""The keys that LDtk 1.5.3 requires of each part of a project, with our default values."""

from tilewright.io.parsing import Json

VERSION = "1.5.3"
BACKGROUND = "#EDE1C0"


def _all(value: object, keys: str) -> Json:
    return dict.fromkeys(keys.split(), value)


def _lists(keys: str) -> Json:
    return {key: [] for key in keys.split()}


def project(iid: str, world_iid: str, size: int) -> Json:
    return {
        "__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": VERSION},
        "iid": iid,
        "dummyWorldIid": world_iid,
        "jsonVersion": VERSION,
        "appBuildId": 473702,
        "nextUid": 1,
        "identifierStyle": "Free",
        "worldLayout": "Free",
        "imageExportMode": "None",
        "levelNamePattern": "Level_%idx",
        "backupLimit": 10,
        "exportLevelBg": True,
        "flags": ["UseMultilinesType"],
        **_all(size, "defaultGridSize defaultEntityWidth defaultEntityHeight"),
        **_all(16 * size, "worldGridWidth worldGridHeight defaultLevelWidth defaultLevelHeight"),
        **_all(BACKGROUND, "bgColor defaultLevelBgColor"),
        **_all(0, "defaultPivotX defaultPivotY"),
        **_all(False, "minifyJson externalLevels exportTiled simplifiedExport backupOnSave"),
        **_all(None, "pngFilePattern backupRelPath tutorialDesc"),
        **_lists("toc customCommands"),
        "defs": _lists("layers entities tilesets enums externalEnums levelFields"),
        **_lists("levels worlds"),
    }


def level() -> Json:
    return {
        "useAutoIdentifier": False,
        **_all(0, "worldX worldY worldDepth"),
        **_all(0.5, "bgPivotX bgPivotY"),
        **_all(BACKGROUND, "__bgColor __smartColor"),
        **_all(None, "bgColor bgRelPath bgPos __bgPos externalRelPath"),
        **_lists("fieldInstances layerInstances __neighbours"),
    }


def layer_definition(kind: str) -> Json:
    return {
        **_all(kind, "__type type"),
        **_all(1, "displayOpacity inactiveOpacity"),
        **_all(0, "guideGridWid guideGridHei pxOffsetX pxOffsetY parallaxFactorX parallaxFactorY"),
        **_all(0, "tilePivotX tilePivotY"),
        **_all(True, "canSelectWhenInactive renderInWorldView parallaxScaling"),
        **_all(False, "hideInList hideFieldsWhenInactive useAsyncRender"),
        **_all(None, "doc uiColor autoSourceLayerDefUid tilesetDefUid biomeFieldUid"),
        **_all(None, "autoTilesKilledByOtherLayerUid"),
        **_lists("requiredTags excludedTags uiFilterTags"),
        **_lists("intGridValues intGridValuesGroups autoRuleGroups"),
    }


def layer() -> Json:
    return {
        "__opacity": 1,
        "visible": True,
        **_all(0, "__pxTotalOffsetX __pxTotalOffsetY pxOffsetX pxOffsetY seed"),
        **_all(None, "__tilesetDefUid __tilesetRelPath overrideTilesetUid"),
        **_lists("optionalRules intGridCsv autoLayerTiles gridTiles entityInstances"),
    }


def tileset_definition() -> Json:
    return {
        **_all(0, "spacing padding"),
        **_all(None, "embedAtlas tagsSourceEnumUid cachedPixelData"),
        **_lists("enumTags customData savedSelections"),
    }


def entity_definition() -> Json:
    return {
        "renderMode": "Ellipse",
        "tileRenderMode": "FitInside",
        "limitScope": "PerLevel",
        "limitBehavior": "MoveLastOne",
        "fillOpacity": 0.4,
        "showName": True,
        "maxCount": 0,
        **_all(1, "tileOpacity lineOpacity"),
        **_all(0.5, "pivotX pivotY"),
        **_all(False, "exportToToc allowOutOfBounds resizableX resizableY keepAspectRatio hollow"),
        **_all(None, "doc minWidth maxWidth minHeight maxHeight tilesetId tileRect uiTileRect"),
        **_lists("tags nineSliceBorders fieldDefs"),
    }


def field_definition() -> Json:
    return {
        "editorDisplayMode": "Hidden",
        "editorDisplayPos": "Above",
        "editorDisplayScale": 1,
        "editorLinkStyle": "StraightArrow",
        "allowedRefs": "OnlySame",
        **_all(True, "canBeNull editorShowInWorld editorCutLongValues autoChainRef"),
        **_all(True, "allowOutOfLevelRef"),
        **_all(False, "isArray editorAlwaysShow useForSmartColor exportToToc searchable"),
        **_all(False, "symmetricalRef"),
        **_all(None, "doc arrayMinLength arrayMaxLength min max regex acceptFileTypes"),
        **_all(None, "defaultOverride textLanguageMode allowedRefsEntityUid tilesetUid"),
        **_all(None, "editorDisplayColor editorTextPrefix editorTextSuffix"),
        **_lists("allowedRefTags"),
    }


def rule_group() -> Json:
    return {
        "active": True,
        "biomeRequirementMode": 0,
        **_all(False, "isOptional usesWizard"),
        **_all(None, "color icon"),
        **_lists("requiredBiomeValues"),
    }


def rule() -> Json:
    return {
        "checker": "None",
        "tileMode": "Single",
        "perlinScale": 0.2,
        "perlinOctaves": 2,
        **_all(True, "active breakOnMatch"),
        **_all(False, "flipX flipY invalidated perlinActive"),
        **_all(1, "alpha chance xModulo yModulo"),
        **_all(0, "xOffset yOffset tileXOffset tileYOffset pivotX pivotY perlinSeed"),
        **_all(0, "tileRandomXMin tileRandomXMax tileRandomYMin tileRandomYMax"),
    }
