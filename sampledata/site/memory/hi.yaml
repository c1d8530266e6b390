# Translation memory, en to hi. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: समर सेल
  Our lowest prices of the season, online and in store.: सीज़न के सबसे कम दाम, ऑनलाइन भी और स्टोर में भी।
  Save <g id="1">30%</g> on all summer clothing until Sunday.: रविवार तक गर्मियों के सभी कपड़ों पर <g id="1">30%</g> की छूट पाएँ।
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: लिनन की शर्ट, हल्की ड्रेस और सैंडल, सब शामिल हैं। छूट भुगतान के समय मिलेगी।
  Delivery is free on orders over €50.: €50 से ज़्यादा के ऑर्डर पर डिलीवरी मुफ़्त है।
  '<g id="1">Find your nearest store</g>': '<g id="1">अपना नज़दीकी स्टोर खोजें</g>'
  New arrivals: नया कलेक्शन
  Fresh colours for the last warm evenings.: गर्मियों की आख़िरी शामों के लिए ताज़ा रंग।
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'पेश है <g id="1">Harbour</g> कलेक्शन: मुलायम सूती कपड़ा, जो सालों साथ निभाए।'
  Striped cotton jumper: धारीदार सूती स्वेटर
  Canvas jacket with deep pockets: गहरी जेबों वाली कैनवस जैकेट
  Back to school: फिर चलें स्कूल
  Bags and bottles that last the whole school year.: ऐसे बैग और बोतलें जो स्कूल में पूरे साल चलें।
  Item: सामान
  Price: क़ीमत
  Backpack: बैकपैक
  €39.90 each: €39.90 प्रति नग
  Water bottle: पानी की बोतल
  €12.50 each: €12.50 प्रति नग
  Every backpack comes with a 5-year guarantee.: हर बैकपैक पर 5 साल की गारंटी मिलती है।
  Free returns: मुफ़्त वापसी
  Changed your mind? Send it back at no cost.: मन बदल गया? बिना किसी ख़र्च के वापस भेजें।
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Wrenmoor से ख़रीदा कोई भी सामान आप 60 दिनों के भीतर लौटा सकते हैं। सेल का सामान बिना पहना और टैग के साथ होना चाहिए।
  Join the Wrenmoor Club: Wrenmoor क्लब से जुड़ें
  It is free to join, and the rewards start today.: जुड़ना मुफ़्त है, और फ़ायदे आज से ही शुरू।
  '<g id="1">10% off</g> your first order': पहले ऑर्डर पर <g id="1">10% की छूट</g>
  Early access to every sale: हर सेल में सबसे पहले ख़रीदारी का मौक़ा
  '<g id="1">Become a member</g> in under a minute.': एक मिनट से भी कम में <g id="1">सदस्य बनें</g>।
  Ready for rain: बारिश के लिए तैयार
  Light jackets that keep the weather out.: हल्की जैकेट, जो ख़राब मौसम से बचाए।
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: StormShell जैकेट का वज़न सिर्फ़ 280 ग्राम है और यह अपनी ही जेब में सिमट जाती है।
  Now <g id="1">€89</g> instead of €129.: अब €129 की जगह सिर्फ़ <g id="1">€89</g> में।
  Repair &amp; rewear: मरम्मत कराएँ, फिर पहनें
  Good clothes deserve a second life.: अच्छे कपड़े दूसरी ज़िंदगी के हक़दार हैं।
  Bring us a broken zip or a torn seam, and we will mend it for free.: टूटी ज़िप हो या उधड़ी सिलाई, हमारे पास लाइए और हम मुफ़्त में ठीक कर देंगे।
  Trade in an old jacket and get a €15 gift card.: पुरानी जैकेट दीजिए और €15 का गिफ़्ट कार्ड पाइए।
  One more weekend outdoors: खुले में एक और वीकेंड
  Everything you need for a night under the stars.: तारों के नीचे रात बिताने के लिए हर ज़रूरी चीज़।
  Get 25% off tents and sleeping bags.: टेंट और स्लीपिंग बैग पर 25 प्रतिशत की छूट पाएँ।
  The complete family set costs €1,299.50, delivery included.: पूरे फ़ैमिली सेट की क़ीमत डिलीवरी सहित €1,299.50 है।
  Not sure what to pack? Read our <g id="1">camping guide</g>.: समझ नहीं आ रहा क्या ले जाएँ? हमारी <g id="1">कैंपिंग गाइड</g> पढ़ें।
  Late-night shopping: देर रात की ख़रीदारी
  An evening of music, drinks and special offers.: संगीत, पेय और ख़ास ऑफ़र से सजी एक शाम।
  Our stores stay open until 9 pm on 28 August.: 28 अगस्त को हमारे स्टोर रात 9 बजे तक खुले रहेंगे।
  The first 100 visitors receive a gift card.: पहले 100 ग्राहकों को गिफ़्ट कार्ड मिलेगा।
  A first look at autumn: पतझड़ की पहली झलक
  Warm layers for cooler mornings.: ठंडी सुबहों के लिए गरम कपड़े।
  Members save <g id="1">20%</g> on all knitwear this week.: इस हफ़्ते सदस्यों को सभी ऊनी कपड़ों पर <g id="1">20%</g> की छूट।
  Boots made for the hills: पहाड़ों के लिए बने बूट
  Waterproof leather, comfortable from the first step.: वॉटरप्रूफ़ चमड़ा, पहले क़दम से ही आरामदायक।
  Our walking boots start at €119.: हमारे वॉकिंग बूट €119 से शुरू होते हैं।
